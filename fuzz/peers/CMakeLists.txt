# Nothing here is built unless it is asked for, so the libraries need not be
# installed until then.

function(wsfuzz_add_peer name)
  wsfuzz_add_adapter(peer_${name} EXCLUDE_FROM_ALL SOURCES ${name}/adapter.cc
    LIBRARIES wsfuzz_warnings ${ARGN}
    ENGINES ${WSFUZZ_ENGINE} SANITIZERS "${WSFUZZ_SANITIZERS}")
  target_compile_options(peer_${name}_${WSFUZZ_ENGINE} PRIVATE -O1)
endfunction()

wsfuzz_add_peer(wslay -lwslay)
wsfuzz_add_peer(beast)
wsfuzz_add_peer(websocketpp)
