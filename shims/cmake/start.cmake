# Read with -C when a configure step is repaired. The cache holds what the failed attempt found, and
# the NVCC_GUARD_ entries say which repairs to make. Later runs of CMake have them from there.
cmake_policy(PUSH)
cmake_policy(VERSION 3.5...3.15)

# These have no CMAKE_PROJECT_INCLUDE_BEFORE, so they get what can be put into the cache from here.
if(CMAKE_VERSION VERSION_LESS 3.15)
  include("${CMAKE_CURRENT_LIST_DIR}/packages.cmake")
  foreach(_nvcc_guard_name CMAKE_INCLUDE_PATH CMAKE_LIBRARY_PATH)
    set(${_nvcc_guard_name} "${${_nvcc_guard_name}}" CACHE STRING "" FORCE)
  endforeach()
endif()

set(_nvcc_guard_include "${CMAKE_CURRENT_LIST_DIR}/before_project.cmake")
if(NOT "${CMAKE_PROJECT_INCLUDE_BEFORE}" STREQUAL _nvcc_guard_include)
  set(NVCC_GUARD_OWN_INCLUDE "${CMAKE_PROJECT_INCLUDE_BEFORE}" CACHE INTERNAL "")
endif()
set(CMAKE_PROJECT_INCLUDE_BEFORE "${_nvcc_guard_include}" CACHE FILEPATH "" FORCE)

if(NVCC_GUARD_ROOT)
  get_filename_component(_nvcc_guard_root "$ENV{NVCC_GUARD_NVCC}/../.." ABSOLUTE)
  set(NVCC_GUARD_ROOT "${_nvcc_guard_root}" CACHE INTERNAL "")
  # FindCUDA does not search where the project has cached an empty value.
  if(DEFINED CUDA_TOOLKIT_ROOT_DIR AND NOT CUDA_TOOLKIT_ROOT_DIR)
    set(CUDA_TOOLKIT_ROOT_DIR "${_nvcc_guard_root}" CACHE PATH "" FORCE)
  endif()
  # CMake empties a cache whose compiler is not the one in use.
  set(_nvcc_guard_given "${CMAKE_CUDA_COMPILER}")
  if(NOT _nvcc_guard_given)
    set(_nvcc_guard_given "$ENV{CUDACXX}")
  endif()
  if(IS_DIRECTORY "${_nvcc_guard_given}" OR (IS_ABSOLUTE "${_nvcc_guard_given}" AND NOT EXISTS "${_nvcc_guard_given}"))
    file(REMOVE "${CMAKE_BINARY_DIR}/CMakeFiles/${CMAKE_VERSION}/CMakeCUDACompiler.cmake")
    set(_nvcc_guard_given "${NVCC_GUARD_ROOT}/bin/nvcc")
    if(CMAKE_HOST_WIN32)
      string(APPEND _nvcc_guard_given .exe)
    endif()
    set(CMAKE_CUDA_COMPILER "${_nvcc_guard_given}" CACHE FILEPATH "" FORCE)
  endif()
endif()

cmake_policy(POP)
