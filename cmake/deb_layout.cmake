# CPack runs this on the staged files, to put some where Debian looks for them.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
file(RENAME "${share}/doc/tileref/LICENSE" "${share}/doc/tileref/copyright")
