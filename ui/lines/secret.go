package lines

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/cli"
)

// HasPassword reports whether a line may hold a password. To what redis-cli knows of its own prompt
// it adds commands inside a shell line, and the lines of a configuration file.
func HasPassword(line string) bool {
	words := strings.Fields(strings.ToLower(line))
	return cli.HasPassword(line) || slices.ContainsFunc(words, func(word string) bool {
		switch strings.Trim(word, `-"'`) {
		case "auth", "auth2", "pass", "requirepass", "masterauth", "primaryauth", "setuser", "tls-key-file-pass", "tls-client-key-file-pass":
			return true
		}
		return word == "-a" || word[0] == '>' && words[0] == "user" || strings.Contains(word, "cli_auth=") ||
			strings.Contains(word, `\nrequirepass`) || strings.Contains(word, `\nmasterauth`) ||
			strings.Contains(word, "://") && strings.Contains(word, "@")
	})
}
