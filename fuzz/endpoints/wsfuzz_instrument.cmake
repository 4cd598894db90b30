# How wsfuzz_add_adapter compiles a library target again, for INSTRUMENT.
#
# The copy lives in the adapter's directory, where the library's imported
# targets, variables and source properties cannot be seen. So its settings are
# read through generator expressions, and the original is built and linked too:
# that makes its generated files and brings its dependencies. The copy defines
# every symbol, so the linker takes nothing from the original itself.

# The linter does not know cmake_path.
# cmake-lint: disable=E1120,E1126

cmake_policy(VERSION 3.22)

# Appends to `target` the compiler's settings that `origin` has. A prefix of
# INTERFACE_ gives those that it asks of its users.
function(wsfuzz_take_settings target origin prefix)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS
          COMPILE_FEATURES)
    set_property(TARGET ${target} APPEND PROPERTY ${property}
                 $<TARGET_PROPERTY:${origin},${prefix}${property}>)
  endforeach()
endfunction()

# Sets `result` to what CMAKE_<LANG>_FLAGS and its like give `library`.
function(wsfuzz_get_flags result library language)
  get_target_property(folder ${library} SOURCE_DIR)
  get_directory_property(type DIRECTORY ${folder} DEFINITION CMAKE_BUILD_TYPE)
  string(TOUPPER "${type}" type)
  set(line "")
  foreach(variable CMAKE_${language}_FLAGS CMAKE_${language}_FLAGS_${type})
    get_directory_property(flags DIRECTORY ${folder} DEFINITION ${variable})
    string(APPEND line " ${flags}")
  endforeach()
  get_property(flags TARGET ${library} PROPERTY COMPILE_FLAGS)
  string(REPLACE ">" "$<ANGLE-R>" line "${line} ${flags}")
  set(${result} "${line}" PARENT_SCOPE)
endfunction()

# Lets `target` include the private headers of `library`, and read them alike.
function(wsfuzz_take_private_view target library)
  wsfuzz_take_settings(${target} ${library} "")
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(build ${library} BINARY_DIR)
  get_directory_property(includes_itself DIRECTORY ${folder}
                         DEFINITION CMAKE_INCLUDE_CURRENT_DIR)
  if(includes_itself)
    target_include_directories(${target} BEFORE PRIVATE ${build} ${folder})
  endif()
  foreach(language C CXX)
    wsfuzz_get_flags(line ${library} ${language})
    separate_arguments(flags UNIX_COMMAND "${line}")
    list(FILTER flags INCLUDE REGEX "^-[DIU].")
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:${language}>:${flags}>")
  endforeach()
endfunction()

# Gives `copy` the rest of what decides how `library` is compiled.
function(wsfuzz_take_dialect copy library)
  foreach(language C CXX)
    wsfuzz_get_flags(line ${library} ${language})
    target_compile_options(${copy} BEFORE PRIVATE
      "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${line}>")
    foreach(property ${language}_STANDARD ${language}_EXTENSIONS)
      get_property(value TARGET ${library} PROPERTY ${property})
      set_property(TARGET ${copy} PROPERTY ${property} ${value})
    endforeach()
  endforeach()
  set_property(TARGET ${copy} PROPERTY PRECOMPILE_HEADERS
               $<TARGET_PROPERTY:${library},PRECOMPILE_HEADERS>)
  get_target_property(type ${library} TYPE)
  if(type MATCHES "SHARED|MODULE")
    get_target_property(symbol ${library} DEFINE_SYMBOL)
    if(symbol MATCHES "-NOTFOUND$")
      string(MAKE_C_IDENTIFIER ${library}_EXPORTS symbol)
    endif()
    target_compile_definitions(${copy} PRIVATE ${symbol})
  endif()
  # The original's build has shown the warnings, and other flags raise others.
  target_compile_options(${copy} PRIVATE -w)
endfunction()

# Repeats in this directory what the library's directory says of one file.
function(wsfuzz_take_source_properties source library)
  foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS GENERATED
          HEADER_FILE_ONLY INCLUDE_DIRECTORIES LANGUAGE OBJECT_DEPENDS
          SKIP_PRECOMPILE_HEADERS)
    get_source_file_property(value "${source}" TARGET_DIRECTORY ${library}
                             ${property})
    if(value)
      set_property(SOURCE "${source}" PROPERTY ${property} "${value}")
    endif()
  endforeach()
endfunction()

function(wsfuzz_take_sources copy library)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(build ${library} BINARY_DIR)
  get_property(names TARGET ${library} PROPERTY SOURCES)
  # Keep the names of files, also those that stand under a condition.
  string(REGEX REPLACE "\\$<[A-Z_0-9]*:?|>[:,]?" ";" names "${names}")
  list(FILTER names INCLUDE REGEX "\\.")
  set(left_out "/CMakeFiles/.*\\.(o|pch)$|/cmake_pch\\.|/Unity/unity_")
  foreach(name IN LISTS names)
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY ${folder} NORMALIZE
               OUTPUT_VARIABLE source)
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY ${build} NORMALIZE
               OUTPUT_VARIABLE made)
    # A relative name can also mean a file in the build folder. To ask about
    # that file binds the name to it, so ask only if there is no other.
    set(is_made FALSE)
    if(NOT made STREQUAL source AND NOT EXISTS "${source}")
      get_source_file_property(is_made "${made}" TARGET_DIRECTORY ${library}
                               GENERATED)
      if(EXISTS "${made}")
        set(is_made TRUE)
      endif()
    endif()
    if(is_made)
      set(source "${made}")
      string(REGEX REPLACE "[^A-Za-z0-9_/-]" "." pattern "${name}")
      string(APPEND left_out "|^${pattern}$")
      target_sources(${copy} PRIVATE
        "$<$<IN_LIST:${name},$<TARGET_PROPERTY:${library},SOURCES>>:${made}>")
    endif()
    wsfuzz_take_source_properties("${source}" ${library})
  endforeach()

  set(all "$<FILTER:$<TARGET_PROPERTY:${library},SOURCES>,EXCLUDE,${left_out}>")
  set(relative "$<JOIN:$<FILTER:${all},EXCLUDE,^/>,$<SEMICOLON>${folder}/>")
  target_sources(${copy} PRIVATE "$<FILTER:${all},INCLUDE,^/>"
                 "$<$<BOOL:${relative}>:${folder}/${relative}>")
endfunction()

# Adds a library of objects that go into `module` where `condition` holds.
function(wsfuzz_add_objects objects module condition)
  # This file is not compiled. It keeps the list of sources from being empty.
  add_library(${objects} OBJECT EXCLUDE_FROM_ALL
              ${CMAKE_CURRENT_FUNCTION_LIST_FILE} ${ARGN})
  set_target_properties(${objects} PROPERTIES
    LINKER_LANGUAGE CXX POSITION_INDEPENDENT_CODE ON)
  target_sources(${module} PRIVATE
    "$<${condition}:$<TARGET_OBJECTS:${objects}>>")
endfunction()

function(wsfuzz_resolve_alias variable)
  get_target_property(aliased ${${variable}} ALIASED_TARGET)
  if(aliased)
    set(${variable} ${aliased} PARENT_SCOPE)
  endif()
endfunction()

# Compiles `library` into `module`, with the object libraries that it is made
# of. Each has a copy of its own, so that their private settings do not mix.
function(wsfuzz_copy_library module library condition)
  set(copy ${module}_copy_of_${library})
  if(TARGET ${copy})
    return()
  endif()
  wsfuzz_add_objects(${copy} ${module} "${condition}")
  add_dependencies(${copy} ${library})
  wsfuzz_take_sources(${copy} ${library})
  wsfuzz_take_private_view(${copy} ${library})
  wsfuzz_take_dialect(${copy} ${library})
  wsfuzz_take_settings(${copy} ${module} "")
  add_dependencies(${module}_adapter ${library})
  wsfuzz_take_private_view(${module}_adapter ${library})

  get_property(sources TARGET ${library} PROPERTY SOURCES)
  get_property(links TARGET ${library} PROPERTY LINK_LIBRARIES)
  set(word "[A-Za-z0-9_.+-]+")
  string(REGEX MATCHALL "${word}(::${word})*" words "${links}")
  string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" parts "${sources};${links}")
  list(TRANSFORM parts REPLACE "^TARGET_OBJECTS:" "")
  foreach(part IN LISTS parts words)
    if(NOT TARGET ${part})
      continue()
    endif()
    wsfuzz_resolve_alias(part)
    get_target_property(type ${part} TYPE)
    get_target_property(is_imported ${part} IMPORTED)
    if(type STREQUAL "OBJECT_LIBRARY" AND NOT is_imported)
      # It may stand under a condition. If so, its objects are not sources.
      set(all $<TARGET_PROPERTY:${library},SOURCES>)
      set(is_used "$<BOOL:$<FILTER:${all},INCLUDE,/${part}\\.dir/>>")
      if(part IN_LIST links)
        set(is_used 1)
      endif()
      wsfuzz_copy_library(${module} ${part} "$<AND:${condition},${is_used}>")
    endif()
  endforeach()
endfunction()

# Links `module` with all that `library` is linked with.
function(wsfuzz_link_dependencies module library)
  get_target_property(type ${library} TYPE)
  get_property(links TARGET ${library} PROPERTY LINK_LIBRARIES)
  target_link_directories(${module} PRIVATE
    $<TARGET_PROPERTY:${library},LINK_DIRECTORIES>)
  if(type MATCHES "MODULE|EXECUTABLE")
    target_link_libraries(${module} PRIVATE ${links})
    return()
  endif()
  target_link_libraries(${module}_links INTERFACE $<LINK_ONLY:${library}>)
  if(type STREQUAL "SHARED_LIBRARY")
    # A shared library keeps its private dependencies to itself, and only it can
    # look their names up. So it hands them on, to this module alone.
    set(is_ours $<STREQUAL:$<TARGET_PROPERTY:NAME>,${module}>)
    set_property(TARGET ${library} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                 "$<BUILD_INTERFACE:$<${is_ours}:$<LINK_ONLY:$<1:${links}>>>>")
    target_link_options(${module} PRIVATE LINKER:--as-needed)
  endif()
endfunction()

# Compiles the adapter's `sources` and the `libraries` into `module`. All take
# the settings that `module` has, or is given later.
function(wsfuzz_instrument module sources libraries)
  wsfuzz_add_objects(${module}_adapter ${module} 1 ${sources})
  add_library(${module}_links INTERFACE)
  target_link_libraries(${module} PRIVATE ${module}_links)
  foreach(library IN LISTS libraries)
    if(NOT TARGET ${library})
      message(FATAL_ERROR "INSTRUMENT: no target ${library} is defined yet")
    endif()
    wsfuzz_resolve_alias(library)
    get_target_property(type ${library} TYPE)
    get_target_property(is_imported ${library} IMPORTED)
    if(type STREQUAL "INTERFACE_LIBRARY")
      target_link_libraries(${module} PRIVATE ${library})
    elseif(is_imported)
      message(FATAL_ERROR "INSTRUMENT: ${library} is built already. Add its "
                          "sources to this project, or name it in LIBRARIES.")
    else()
      wsfuzz_copy_library(${module} ${library} 1)
      wsfuzz_link_dependencies(${module} ${library})
      wsfuzz_take_settings(${module}_adapter ${library} INTERFACE_)
      get_target_property(standard ${library} CXX_STANDARD)
      if(standard)
        target_compile_features(${module}_adapter PRIVATE cxx_std_${standard})
      endif()
    endif()
  endforeach()
  # A library's choice of warnings is not meant for the adapter, and two
  # libraries may define one macro differently.
  get_property(options TARGET ${module}_adapter PROPERTY COMPILE_OPTIONS)
  set_property(TARGET ${module}_adapter PROPERTY COMPILE_OPTIONS
    "$<FILTER:${options},EXCLUDE,^-W[a-z][a-z]|^-pedantic>"
    -Wno-macro-redefined)
  wsfuzz_take_settings(${module}_adapter ${module} "")
endfunction()
