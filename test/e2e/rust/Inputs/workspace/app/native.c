int native_offset(void) { return OFFSET; }
