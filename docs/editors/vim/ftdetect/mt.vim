" Not `setfiletype`: this must win over any other language that has the ending.
autocmd BufNewFile,BufRead *.mt set filetype=mt
