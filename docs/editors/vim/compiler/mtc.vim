" :make checks the script, and fills the quickfix list.
if exists('current_compiler')
  finish
endif
let current_compiler = 'mtc'

CompilerSet makeprg=mtc\ --check\ --\ %:S
" The first pattern drops quoted source lines, which could look like anything.
CompilerSet errorformat=%-G\ %#%\\d%#\ \|\ %.%#
CompilerSet errorformat+=%f:%l:%c:\ %trror:\ %m,%f:%l:%c:\ %tarning:\ %m
CompilerSet errorformat+=mtc:\ %trror:\ %m,%-G%.%#
