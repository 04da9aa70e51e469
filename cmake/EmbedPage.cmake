# Writes OUTPUT, a C++ file that holds FOLDER/index.html with its style sheets and scripts inlined.
file(READ ${FOLDER}/index.html page)

function(inline pattern element)
    while(page MATCHES "${pattern}")
        file(READ ${FOLDER}/${CMAKE_MATCH_1} content)
        string(REPLACE "${CMAKE_MATCH_0}" "<${element}>\n${content}</${element}>" page "${page}")
    endwhile()
    set(page "${page}" PARENT_SCOPE)
endfunction()

inline("<link rel=\"stylesheet\" href=\"([a-z]+\\.css)\">" style)
inline("<script src=\"([a-z]+\\.js)\"></script>" script)

file(WRITE ${OUTPUT} "#include \"evidence/report/page.hpp\"\n\nconst char* const stillclick::report_page = R\"page(${page})page\";\n")
