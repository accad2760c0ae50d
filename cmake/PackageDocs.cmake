# CPack runs this before it packs. It puts the documents into the form that a distribution expects.
cmake_minimum_required(VERSION 3.25)

function(_shakedown_compress file)
  execute_process(COMMAND gzip --best --no-name "${file}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# It holds the texts themselves, because a slim container image keeps no other file of this folder.
function(_shakedown_write_copyright docs)
  file(READ "${docs}/LICENSE" text)
  file(READ "${docs}/THIRD-PARTY.md" libraries)
  string(APPEND text "\n${libraries}\nThe GPL is also in /usr/share/common-licenses/GPL-3, and the "
                     "Apache License in\n/usr/share/common-licenses/Apache-2.0.\n")
  file(GLOB licenses RELATIVE "${docs}" "${docs}/licenses/*")
  list(REMOVE_ITEM licenses licenses/GPL-3.0.txt)
  foreach(name IN LISTS licenses)
    file(READ "${docs}/${name}" license)
    string(APPEND text "\n\n# ${name}\n\n${license}")
  endforeach()
  file(WRITE "${docs}/copyright" "${text}")
endfunction()

function(_shakedown_write_changelog docs)
  string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
  set(author "${CPACK_PACKAGE_CONTACT}")
  if(NOT author MATCHES "<") # the format has brackets, even with no address
    string(APPEND author " <>")
  endif()
  file(WRITE "${docs}/changelog"
    "${CPACK_PACKAGE_NAME} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * Release ${CPACK_PACKAGE_VERSION}.\n\n -- ${author}  ${now}\n")
  _shakedown_compress("${docs}/changelog")
endfunction()

block()
  set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
  if(CPACK_GENERATOR MATCHES "^(DEB|RPM)$" AND EXISTS "${share}/man/man1/shakedown.1")
    _shakedown_compress("${share}/man/man1/shakedown.1")
  endif()
  if(CPACK_GENERATOR STREQUAL "DEB")
    _shakedown_write_copyright("${share}/doc/shakedown")
    _shakedown_write_changelog("${share}/doc/shakedown")
    configure_file("${CMAKE_CURRENT_LIST_DIR}/../packaging/lintian-overrides"
                   "${share}/lintian/overrides/shakedown" COPYONLY)
  endif()
endblock()
