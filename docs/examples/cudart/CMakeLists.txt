# cmake -B build && cmake --build build && build/beside-cudart
cmake_minimum_required(VERSION 3.18)
project(beside-cudart LANGUAGES CUDA)

find_package(texsurf REQUIRED)

add_executable(beside-cudart main.cu)
target_compile_features(beside-cudart PRIVATE cuda_std_17)
target_link_libraries(beside-cudart PRIVATE texsurf::texsurf)
