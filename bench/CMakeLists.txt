# Each program is built only when a benchmark asks for it.
function(benchmark name source)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

benchmark(fill_store fill_store.cpp evidence test_support)
benchmark(reobserve reobserve.cpp perception test_support)
benchmark(floor peers/floor.cpp Threads::Threads)
link_packages(floor xcb xcb-damage xcb-xtest)
benchmark(vnc_floor peers/vnc_floor.cpp platform)
