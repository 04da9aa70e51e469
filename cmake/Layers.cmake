# A folder is a library. It may include only the folders named after it, and what those may include.
function(layer name)
    sources_in(${name} sources)
    list(FILTER sources EXCLUDE REGEX ^app/cli/)
    add_library(${name} STATIC ${sources})
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

layer(base)
target_link_libraries(base PUBLIC opencv fmt::fmt Threads::Threads PRIVATE spdlog::spdlog)
link_packages(base libcrypto spng libdeflate libxxhash libutf8proc)

layer(schema base)
link_packages(schema yaml-cpp libutf8proc)
find_library(LIBCSV csv REQUIRED)
target_link_libraries(schema PRIVATE ${LIBCSV})

layer(platform schema)
if(WIN32)
    target_link_libraries(platform PRIVATE dwmapi oleacc winmm)
    # What gives a program UTF-8 and physical pixels cannot come from a library.
    file(GLOB own_files ${CMAKE_CURRENT_SOURCE_DIR}/platform/win32/each_program/*)
    target_sources(schema INTERFACE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${own_files}>")
    target_link_options(schema INTERFACE LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
else()
    link_packages(platform xcb xcb-damage xcb-res xcb-shape xcb-shm xcb-xinput xcb-xkb xcb-xtest xkbcommon xkbcommon-x11)
    link_packages(platform libsystemd xcb-imdkit xcb-record)
    set_source_files_properties(platform/x11/app_environment.cpp PROPERTIES COMPILE_DEFINITIONS
        JAVA_NATIVE_FOLDER="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/jni")
endif()
if(STILLCLICK_VNC)
    # libgvnc is loaded on demand, so only its headers count here. security.cpp says why the two functions are exported.
    pkg_check_modules(gvnc REQUIRED QUIET gvnc-1.0 gnutls)
    target_include_directories(platform SYSTEM PRIVATE ${gvnc_INCLUDE_DIRS})
    target_link_libraries(platform PRIVATE ${CMAKE_DL_LIBS})
    target_link_options(platform INTERFACE "LINKER:--export-dynamic-symbol=gnutls_certificate_set_x509_*")
endif()

layer(perception platform)
find_package(OpenMP REQUIRED)
target_link_libraries(perception PRIVATE OpenMP::OpenMP_CXX)
link_packages(perception tesseract fontconfig freetype2 harfbuzz)

layer(recorder perception)

layer(player perception)

layer(evidence perception)
link_packages(evidence sqlite3 libzstd libcrypto nlohmann_json pugixml)
target_link_libraries(evidence PRIVATE spdlog::spdlog)
file(GLOB page_files CONFIGURE_DEPENDS evidence/report/page/*)
add_custom_command(OUTPUT page.cpp DEPENDS ${page_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/evidence/report/page -DOUTPUT=page.cpp
        -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake)
target_sources(evidence PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)

layer(app player recorder evidence)
link_packages(app nlohmann_json)

file(GLOB commands CONFIGURE_DEPENDS app/cli/*.cpp)
add_executable(stillclick ${commands})
target_link_libraries(stillclick PRIVATE app)
target_compile_definitions(stillclick PRIVATE STILLCLICK_VERSION="${PROJECT_VERSION}")
install(TARGETS stillclick)

# Windows has no place for fontconfig's settings and Tesseract's models but beside the program.
if(WIN32)
    configure_file(platform/win32/fonts.conf ${PROJECT_BINARY_DIR}/fonts/fonts.conf COPYONLY)
    file(GLOB models /usr/share/tesseract-ocr/*/tessdata/eng.traineddata /usr/share/tesseract-ocr/*/tessdata/chi_sim.traineddata)
    file(COPY ${models} DESTINATION ${PROJECT_BINARY_DIR}/tessdata)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/fonts ${PROJECT_BINARY_DIR}/tessdata TYPE BIN)
endif()
