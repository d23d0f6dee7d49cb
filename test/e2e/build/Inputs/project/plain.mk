# Names its compiler, and tracks no dependencies.
CC = gcc
app: main.o work.o
	$(CC) $^ -o $@
