# Completion of tileref for fish. The program supplies the candidates.
function __tileref_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    set -l answer ($program --complete $words[2..] "$typed" 2>/dev/null)
    switch "$answer[1]"
        case files
            # For a command that it does not know, fish offers files.
            complete --do-complete "__tileref_no_command $typed"
        case folders
            complete --do-complete "__tileref_no_command $typed" | string match '*/'
        case words
            string join \n -- $answer[2..]
    end
end
complete -c tileref -f -a '(__tileref_complete)'
