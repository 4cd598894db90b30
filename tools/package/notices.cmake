# Installs the notices of what is compiled into the suite's programs.

set(notices_folder share/doc/wsfuzz/licenses)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION share/doc/wsfuzz)

# The file is looked for late, since building the suite may install it.
function(wsfuzz_install_notice name file)
  install(FILES ${file} DESTINATION ${notices_folder} RENAME ${name} OPTIONAL)
  install(CODE "if(NOT EXISTS \"${file}\")
    message(WARNING \"There is no ${file}. Add ${name} to ${notices_folder}.\")
  endif()")
endfunction()

wsfuzz_install_notice(cli11 /usr/share/doc/libcli11-dev/copyright)
wsfuzz_install_notice(json /usr/share/doc/nlohmann-json3-dev/copyright)
wsfuzz_install_notice(abseil /usr/share/doc/libabsl-dev/copyright)
wsfuzz_install_notice(Apache-2.0 /usr/share/common-licenses/Apache-2.0)
if(WSFUZZ_PACKAGE_BUILDS MATCHES afl)
  wsfuzz_install_notice(aflplusplus /usr/share/doc/afl++/copyright)
endif()
if("address" IN_LIST WSFUZZ_PACKAGE_BUILDS)
  wsfuzz_install_notice(lean ${builds}/address/licenses/lean)
  wsfuzz_install_notice(gmp /usr/share/doc/libgmp-dev/copyright)
  wsfuzz_install_notice(GPL-3 /usr/share/common-licenses/GPL-3)
  wsfuzz_install_notice(LGPL-3 /usr/share/common-licenses/LGPL-3)
endif()
