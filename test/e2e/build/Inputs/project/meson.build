project('app', 'c')
executable('app', 'main.c', 'work.c')
