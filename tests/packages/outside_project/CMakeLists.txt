# A user's project, which knows gluepot only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(count_orders LANGUAGES C CXX)

find_package(gluepot 0.1 CONFIG REQUIRED)
add_executable(count_orders count_orders.cc)
target_link_libraries(count_orders PRIVATE gluepot::client)
