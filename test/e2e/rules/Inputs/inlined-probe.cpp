// Compiled twice, so that two files inline the one remainder.
inline volatile unsigned sink;
inline void low() { sink = sink % 8; }
void other();

#ifdef MAIN
int main() {
  low();
  low();
  other();
}
#else
void other() { low(); }
#endif
