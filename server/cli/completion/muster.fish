# Completion for muster. Save it as ~/.config/fish/completions/muster.fish

function __muster_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l lines (command muster __complete -- "$line" 2>/dev/null)
    # For a command that it does not know, fish offers paths.
    switch "$lines[1]"
        case 'files*'
            complete --do-complete "__muster_paths $word"
        case 'folders*'
            complete --do-complete "__muster_paths $word" | string match -- '*/'
        case '*'
            string join -- \n $lines[2..]
    end
end

complete --command muster --erase
complete --command muster --no-files --keep-order --arguments '(__muster_complete)'
