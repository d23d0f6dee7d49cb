CFLAGS += -MMD -MP
app: main.o work.o
	$(CC) $^ -o $@
-include main.d work.d
