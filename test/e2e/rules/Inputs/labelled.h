// Found only through -I.
int say(const char *text) __asm__("puts");
