# The layout is relocatable: the programs find each other and the shims from their own path.
set(documents share/doc/nvcc-guard)
install(TARGETS nvcc-guard nvcc-guardd RUNTIME DESTINATION bin)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/nvcc-guard" DESTINATION share)
install(DIRECTORY docs DESTINATION ${documents} PATTERN show EXCLUDE)
install(PROGRAMS docs/demo/show DESTINATION ${documents}/docs/demo)
install(FILES README.md DESTINATION ${documents})
install(FILES LICENSE DESTINATION ${documents} RENAME copyright)

# Parts of these end up inside the programs.
foreach(package libfmt-dev libhiredis-dev libsodium-dev libtomlplusplus-dev libzstd-dev nlohmann-json3-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES "${notice}" DESTINATION ${documents}/notices RENAME ${package}.txt OPTIONAL)
endforeach()

if(WIN32)
  install(TARGETS nvcc-guard-launcher RUNTIME DESTINATION lib/nvcc-guard)
  return()
endif()

# One folder higher, CPack would make the deb run ldconfig.
install(TARGETS nvcc-guard-run nvcc-guard-nvrtc LIBRARY DESTINATION lib/nvcc-guard/run)
install(FILES packaging/nvcc-guardd.service DESTINATION lib/systemd/user)
install(FILES packaging/completions/nvcc-guard.bash DESTINATION share/bash-completion/completions RENAME nvcc-guard)
install(FILES packaging/completions/nvcc-guard.zsh DESTINATION share/zsh/vendor-completions RENAME _nvcc-guard)
install(FILES packaging/completions/nvcc-guard.fish DESTINATION share/fish/vendor_completions.d)

function(install_packed file destination)
  configure_file(packaging/${file} packed/${file} @ONLY)
  execute_process(COMMAND gzip -9nf "${PROJECT_BINARY_DIR}/packed/${file}" COMMAND_ERROR_IS_FATAL ANY)
  install(FILES "${PROJECT_BINARY_DIR}/packed/${file}.gz" DESTINATION ${destination})
endfunction()
install_packed(nvcc-guard.1 share/man/man1)
install_packed(nvcc-guardd.1 share/man/man1)
install_packed(changelog ${documents})

include(packaging/cpack.cmake)
