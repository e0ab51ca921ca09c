# The layout is relocatable: the programs find each other and the shims from their own path.
install(TARGETS nvcc-guard nvcc-guardd RUNTIME DESTINATION bin)
install(TARGETS nvcc-guard-run nvcc-guard-nvrtc LIBRARY DESTINATION lib/nvcc-guard)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/nvcc-guard" DESTINATION share)
install(DIRECTORY docs/ DESTINATION share/doc/nvcc-guard/docs)
install(FILES README.md LICENSE DESTINATION share/doc/nvcc-guard)
