find_package(Catch2 REQUIRED)

# Tests are compiled without optimisation, which halves the time that they take to build.
add_compile_options(-O0)

sources_in(support support_sources)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC schema Catch2::Catch2)
if(WIN32)
    target_link_libraries(test_support PRIVATE platform)
    target_compile_options(test_support PUBLIC -Wa,-mbig-obj)
else()
    link_packages(test_support pangocairo)
endif()
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(test_setup OBJECT setup/setup.cpp)
target_link_libraries(test_setup PRIVATE opencv)

# Each folder of tests is a program, such as unit_vision, that links only the layers it names.
function(suite folder)
    sources_in(${folder} sources)
    if(NOT sources)
        return()
    endif()
    string(REPLACE / _ name ${folder})
    add_executable(${name} ${sources})
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_link_libraries(${name} PRIVATE test_setup test_support Catch2::Catch2WithMain ${ARGN})
    if(WIN32)
        add_test(NAME ${name} COMMAND ${name} ~[.]~[posix])
    elseif(NOT PARTS)
        add_test(NAME ${name} COMMAND ${name})
    endif()
endfunction()

suite(unit/schema schema)
suite(unit/vision perception)
suite(unit/elements perception)
suite(unit/layouts perception)
suite(unit/engine player recorder)
suite(unit/store evidence)
add_dependencies(unit_store stillclick)
suite(unit/cli app)
add_dependencies(unit_cli stillclick)

if(WIN32)
    add_subdirectory(desktop/win32)
    return()
endif()

add_test(NAME layout COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/layout_test.py)
add_test(NAME json_schema COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/json_schema_test.py $<TARGET_FILE:stillclick>)

add_test(NAME package COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${PROJECT_BINARY_DIR})

# Other builds compile the fuzzer without linking it, so that it cannot fall behind.
if(STILLCLICK_FUZZ)
    add_executable(script_fuzzer fuzz/script_fuzzer.cpp)
    target_link_options(script_fuzzer PRIVATE -fsanitize=fuzzer)
else()
    add_library(script_fuzzer OBJECT fuzz/script_fuzzer.cpp)
endif()
target_link_libraries(script_fuzzer PRIVATE schema)

suite(corpus perception)
link_packages(corpus pangocairo gdk-pixbuf-2.0 fontconfig freetype2 harfbuzz)

add_executable(capture capture/capture.cpp)
target_link_libraries(capture PRIVATE test_support platform)

add_test(NAME report_page COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/report_test.py $<TARGET_FILE:stillclick>)

suite(desktop/platform perception)

suite(desktop/tap platform)

# This suite is long, so it runs in parts, side by side. The last part is whatever the others leave.
set(PARTS task pointer keyboard gestures hazards apps vnc)
suite(desktop/cli perception)
add_dependencies(desktop_cli stillclick)
set(rest "~[.]")
foreach(part IN LISTS PARTS)
    add_test(NAME desktop_cli_${part} COMMAND desktop_cli [${part}])
    string(APPEND rest "~[${part}]")
endforeach()
add_test(NAME desktop_cli COMMAND desktop_cli ${rest})
unset(PARTS)

add_test(NAME field COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/field/run.py $<TARGET_FILE:stillclick> --short)

suite(desktop/suite app)
add_dependencies(desktop_suite stillclick)

# These use the official MCP client, which scripts/install-mcp-client puts into the build folder.
foreach(part protocol guards task)
    add_test(NAME mcp_${part} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/mcp/${part}.test.js)
    set_tests_properties(mcp_${part} PROPERTIES
        ENVIRONMENT "STILLCLICK=$<TARGET_FILE:stillclick>;NODE_PATH=${PROJECT_SOURCE_DIR}/build/mcp/node_modules")
endforeach()
