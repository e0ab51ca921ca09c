# The layout is relocatable: the programs find each other and the shims from their own path.
install(TARGETS nvcc-guard nvcc-guardd RUNTIME DESTINATION bin)
install(DIRECTORY shims DESTINATION share/nvcc-guard)
install(DIRECTORY docs/ DESTINATION share/doc/nvcc-guard/docs)
install(FILES README.md LICENSE DESTINATION share/doc/nvcc-guard)
