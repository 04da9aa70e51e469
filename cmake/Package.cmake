# What `cmake --install` and `cpack` deliver beside the program.
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)
if(WIN32)
    return()
endif()

# The program writes these from the options that it parses, so they cannot fall behind.
add_custom_target(generated ALL)
function(install_generated what file folder)
    add_custom_command(OUTPUT share/${file} DEPENDS stillclick
        COMMAND ${CMAKE_COMMAND} -E make_directory share
        COMMAND stillclick generate ${what} > share/${file})
    add_custom_target(generate_${what} DEPENDS share/${file})
    add_dependencies(generated generate_${what})
    install(FILES ${PROJECT_BINARY_DIR}/share/${file} DESTINATION ${folder})
endfunction()

install_generated(man stillclick.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_generated(bash stillclick.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_generated(zsh _stillclick ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install_generated(fish stillclick.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

# The package depends on the libraries that it links, and on the [run] group of scripts/packages.txt.
set(package_list ${PROJECT_SOURCE_DIR}/scripts/packages.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${package_list})
file(READ ${package_list} groups)
string(REGEX MATCH "\\[run]\n(([a-z0-9][^\n]*\n)+)" group "${groups}")
string(STRIP "${CMAKE_MATCH_1}" programs)
string(REPLACE "\n" ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${programs}")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The stillclick maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "record-and-replay tests for desktop GUIs")
set(CPACK_PACKAGE_DESCRIPTION "Show it a task once. It replays each input only while the app still shows
the recorded account, screen, target and window, and keeps screenshots of
every step.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-noto-cjk, libatk-wrapper-java-jni")
include(CPack)
