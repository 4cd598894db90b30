# All that this file sets up is hidden from the directory above.
find_package(Threads REQUIRED)
add_library(Vendor::Math INTERFACE IMPORTED)
set_target_properties(Vendor::Math PROPERTIES
  INTERFACE_LINK_LIBRARIES m INTERFACE_COMPILE_DEFINITIONS OF_DEPENDENCY)

set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -DOF_FLAGS -funsigned-char")
set(CMAKE_INCLUDE_CURRENT_DIR ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(OF_DIRECTORY)

add_custom_command(
  OUTPUT generated.c
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/marker.c
          generated.c
  COMMENT "Making a source")
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/generated.c
             PROPERTY COMPILE_DEFINITIONS NAME=generated)
set_property(SOURCE conditional.c PROPERTY COMPILE_FLAGS -DNAME=conditional)
set_property(SOURCE plain.c PROPERTY COMPILE_DEFINITIONS NAME=plain)
set_property(SOURCE never.c PROPERTY HEADER_FILE_ONLY ON)

foreach(name objects linked_objects unused_objects)
  add_library(${name}_${kind} OBJECT marker.c)
  target_compile_definitions(${name}_${kind} PRIVATE NAME=${name})
endforeach()

set(socket socket_${kind})
add_library(${socket} ${kind} plain.c generated.c never.c
  $<$<BOOL:ON>:conditional.c> $<$<BOOL:OFF>:absent.c>
  $<TARGET_OBJECTS:objects_${kind}>
  $<$<BOOL:OFF>:$<TARGET_OBJECTS:unused_objects_${kind}>>)
add_library(Socket::${kind} ALIAS ${socket})
target_compile_definitions(${socket} PRIVATE OF_TARGET INTERFACE FOR_USERS)
target_compile_options(${socket} PRIVATE -Werror=missing-prototypes)
target_include_directories(${socket} PRIVATE ./private)
target_precompile_headers(${socket} PRIVATE <math.h>)
target_link_libraries(${socket} PRIVATE
  Threads::Threads Vendor::Math linked_objects_${kind})
set_target_properties(${socket} PROPERTIES
  C_STANDARD 99 COMPILE_FLAGS -DOF_TARGET_FLAGS DEFINE_SYMBOL IS_SHARED)
if(kind STREQUAL "STATIC")
  target_compile_definitions(${socket} PRIVATE IS_STATIC)
endif()

# Its config.h is another than the first library's.
add_library(second_${kind} STATIC second.c)
target_include_directories(second_${kind} PRIVATE second)
