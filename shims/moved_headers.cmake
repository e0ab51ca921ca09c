# Writes a header for each row of db/moved_headers.table.
set(table "${PROJECT_SOURCE_DIR}/db/moved_headers.table")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(STRINGS "${table}" rows REGEX "^[^#].*\\.")
foreach(row IN LISTS rows)
  string(REGEX MATCH "^([^ ]+) +\\| (.+)$" matched "${row}")
  file(CONFIGURE OUTPUT "share/nvcc-guard/shims/moved/${CMAKE_MATCH_1}"
       CONTENT "#include \"${CMAKE_MATCH_2}\"\n")
endforeach()
