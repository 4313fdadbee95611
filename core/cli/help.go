package cli

import (
	"strings"

	"github.com/slotlab/slotlab/core/command"
)

const version = "redis-cli 8.8.0 (slotlab)"

func (s *session) printVersion() error {
	s.Printf("%s\n", version)
	return nil
}

func (s *session) printUsage() error {
	s.Printf("%s\n\nUsage: redis-cli [OPTIONS] [cmd [arg [arg ...]]]\n", version)
	for _, f := range flags {
		if f.value != "" {
			f.name += " <" + f.value + ">"
		}
		if f.summary != "" {
			s.Printf("  %-25s %s\n", f.name, f.summary)
		}
	}
	s.Printf("\nWith no command it shows a prompt, where \"help\" describes the commands.\n")
	return nil
}

func isHelp(args []string) bool { return strings.EqualFold(args[0], "help") || args[0] == "?" }

// help describes a group, as in "help @string", or a command and its subcommands.
func (s *session) help(topic []string) {
	if len(topic) == 0 {
		s.Printf(`%s
To get help about Redis commands type:
      "help @<group>" to get a list of commands in <group>
      "help <command>" for help on <command>
      "help <tab>" to get a list of possible help topics
      "quit" to exit
`, version)
		return
	}
	name := strings.ToLower(strings.Join(topic, "|"))
	for _, parent := range s.commands.All() {
		for _, c := range append([]*command.Command{parent}, parent.Subcommands...) {
			s.describe(c, name)
		}
	}
	s.Printf("\n")
}

func (s *session) describe(c *command.Command, topic string) {
	named := strings.HasPrefix(c.Name+"|", topic+"|")
	if c.Is(command.Missing) || !named && topic != "@"+string(c.Group) {
		return
	}
	s.Printf("\n  %s\n  summary: %s\n", c.Usage(), c.Summary)
	if named {
		s.Printf("  group: %s\n", c.Group)
	}
}
