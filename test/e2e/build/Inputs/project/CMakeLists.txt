cmake_minimum_required(VERSION 3.21)
project(App C)
add_executable(app main.c work.c)
