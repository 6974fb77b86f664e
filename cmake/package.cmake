# What `cmake --install` and the .deb hold besides the program and the editor extension.
set(generated ${CMAKE_BINARY_DIR}/share)
add_custom_command(
  OUTPUT ${generated}/korun.1.gz ${generated}/korun ${generated}/_korun ${generated}/korun.fish
  COMMAND ${CMAKE_SOURCE_DIR}/packaging/generate $<TARGET_FILE:korun> ${generated}
  DEPENDS korun packaging/generate)
add_custom_target(manual ALL DEPENDS ${generated}/korun.1.gz)

install(FILES ${generated}/korun.1.gz DESTINATION share/man/man1)
install(FILES ${generated}/korun DESTINATION share/bash-completion/completions)
install(FILES ${generated}/_korun DESTINATION share/zsh/vendor-completions)
install(FILES ${generated}/korun.fish DESTINATION share/fish/vendor_completions.d)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md packaging/copyright DESTINATION share/doc/korun)
install(DIRECTORY docs DESTINATION share/doc/korun)
file(GLOB linked ${CMAKE_SOURCE_DIR}/grammars/node_modules/tree-sitter*)
foreach(folder ${linked} ${CMAKE_SOURCE_DIR}/grammars/node_modules/tree-sitter/vendor/tree-sitter/lib/src/unicode)
  cmake_path(GET folder FILENAME name)
  install(FILES ${folder}/LICENSE DESTINATION share/doc/korun/licenses RENAME ${name})
endforeach()
install(FILES packaging/korun-worker.service DESTINATION lib/systemd/system)
install(FILES packaging/korun-auto@.service packaging/korun-autopilot.service DESTINATION lib/systemd/user)

# Not on PATH, as upstream's programs of these names may be.
file(MAKE_DIRECTORY ${generated}/links)
foreach(name koru planfile kodrun)
  file(CREATE_LINK ../../../bin/korun ${generated}/links/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${generated}/links DESTINATION lib/korun)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_SOURCE_DIR}/build/package)
set(CPACK_PACKAGE_CONTACT "korun's contributors <korun@localhost>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "works through a repository's tickets with any coding agent")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It gives each ticket to an agent in a sandbox, runs the project's checks on\nthe result, and keeps only the changes that it has verified itself.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, ca-certificates, git (>= 1:2.38)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "maim | grim, nats-server, universal-ctags, xdg-utils, xdotool")
set(CPACK_STRIP_FILES ON)
include(CPack)
