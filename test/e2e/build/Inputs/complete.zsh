# Types each line and a tab into an interactive zsh, and prints what the line becomes:
# complete.zsh FOLDER LINE...
zmodload zsh/zpty
zpty shell TERM=dumb zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell 'show() { print; print -r "<$BUFFER>" DONE; BUFFER= }; zle -N show; bindkey "^B" show; print REA""DY'
zpty -r shell output '*READY*'
for line in "${@:2}"; do
  zpty -w -n shell "$line"$'\t\C-b'
  zpty -r shell output '*<tally*> DONE*'
  print -r -- "<${${output##*<}%%>*}>"
done
zpty -d shell
