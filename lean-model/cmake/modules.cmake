# Translates a Lean module, and all it imports from this folder, to C, and adds
# the files to lean_c_files. One rule a module keeps rebuilds small, and keeps
# the outputs in the build folder, where builds side by side cannot collide.
function(lean_translate module)
  string(REPLACE "." "/" path ${module})
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${path}.lean")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${path}")
  if("${output}.c" IN_LIST lean_c_files)
    return()
  endif()

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(STRINGS "${source}" imports REGEX "^import Wsfuzz[A-Za-z0-9.]+")
  list(TRANSFORM imports REPLACE "^import ([A-Za-z0-9.]+).*" "\\1")
  set(oleans "")
  foreach(import IN LISTS imports)
    lean_translate(${import})
    string(REPLACE "." "/" import ${import})
    list(APPEND oleans "${CMAKE_CURRENT_BINARY_DIR}/${import}.olean")
  endforeach()

  get_filename_component(folder "${output}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${output}.c" "${output}.olean"
    COMMAND ${CMAKE_COMMAND} -E env "LEAN_PATH=${CMAKE_CURRENT_BINARY_DIR}"
            "${lean_prefix}/bin/lean" -DautoImplicit=false
            "--root=${CMAKE_CURRENT_SOURCE_DIR}"
            -o "${output}.olean" -c "${output}.c" "${source}"
    DEPENDS "${source}" ${oleans} "${lean_prefix}/bin/lean"
    COMMENT "Translating ${module} to C"
    VERBATIM)
  set(lean_c_files ${lean_c_files} "${output}.c" PARENT_SCOPE)
endfunction()
