target_sources(wsfuzz_command PRIVATE
  history_plots.cc
  junit.cc
  markup.cc
  page.cc
  plot.cc)

# The style sheet is compiled in, so that an installed command needs no file.
# The linter does not know file(CONFIGURE).
# cmake-lint: disable=E1126
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
file(READ style.css style)
file(CONFIGURE OUTPUT generated/report_style.h @ONLY CONTENT
     "inline constexpr char kReportStyle[] = R\"css(@style@)css\";\n")
target_include_directories(wsfuzz_command SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/generated)
