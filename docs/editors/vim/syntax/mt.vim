if exists('b:current_syntax')
  finish
endif

syntax keyword mtDeclaration let var fn struct import extern
syntax keyword mtControl if else while loop repeat for in break continue return
syntax keyword mtTask defer yield sleep spawn join wait
syntax keyword mtLiteral nil true false
syntax keyword mtConstant PI TAU INF self
syntax keyword mtBuiltin contained print type str num error assert args abs floor ceil round sign
syntax keyword mtBuiltin contained sqrt sin cos tan asin acos atan2 exp log pow hypot min max clamp
syntax keyword mtBuiltin contained lerp rad deg fixed random random_int seed len push pop insert
syntax keyword mtBuiltin contained remove slice array copy clear reverse find sort keys values
syntax keyword mtBuiltin contained split concat replace trim upper lower starts_with ends_with chr
syntax keyword mtBuiltin contained ord cancel race pause resume signal queue emit bind current root
syntax keyword mtBuiltin contained alive status value frame time dt
" To `syntax keyword`, this name is an option.
syntax match mtBuiltin contained /\<contains\>/

" A built-in's name is a common name for a variable too, so only a call is marked.
syntax match mtCall /\<\h\w*\ze\s*(/ contains=mtBuiltin
syntax match mtMember /\.\h\w*/
syntax match mtWord /\%(\k\|[])"']\)\@1<=\s\+\%(frames\=\ze\s*\%($\|[;}]\|\/\/\)\|\%(as\|by\)\ze\s\+\%(\k\|[-(.]\)\)/
syntax match mtNumber /\%(\<\d[0-9_]*\%(\.\d[0-9_]*\)\=\|\.\d[0-9_]*\)\%([eE][+-]\=\d\+\)\=/
syntax match mtNumber /\<0[xX][0-9a-fA-F_]\+/
syntax match mtRange /\.\./

syntax region mtString start=/"/ end=/"/ end=/$/ contains=mtEscape,mtInterpolation
syntax region mtString start=/'/ end=/'/ end=/$/ contains=mtEscape,mtInterpolation
syntax match mtEscape contained /\\\%([nrt0\\"'$]\|u{\x\+}\)/
syntax region mtInterpolation contained matchgroup=mtEscape start=/\${/ end=/}/ end=/$/ contains=TOP
syntax region mtBlock start=/{/ end=/}/ transparent fold

syntax match mtComment /\/\/.*/ contains=@Spell
syntax match mtComment /\%^#!.*/
syntax region mtComment start=/\/\*/ end=/\*\// contains=@Spell
syntax sync minlines=200

highlight default link mtDeclaration Keyword
highlight default link mtControl Statement
highlight default link mtTask Statement
highlight default link mtWord Keyword
highlight default link mtLiteral Constant
highlight default link mtConstant Constant
highlight default link mtBuiltin Function
highlight default link mtNumber Number
highlight default link mtString String
highlight default link mtEscape SpecialChar
highlight default link mtComment Comment

let b:current_syntax = 'mt'
