package verbs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"bp/internal/fault"
	"bp/switchboard/sessions"
)

// Command is a verb with its arguments.
type Command struct {
	Verb *Verb
	Args Args
	// Tab is the id, or a prefix of it, of a tab to work in instead of the session's current one.
	Tab string
	// Timeout replaces the usual deadline of this command.
	Timeout time.Duration

	params []Param
}

// Command returns the verb with its default arguments.
func (v *Verb) Command() *Command {
	args := v.New()
	return &Command{Verb: v, Args: args, params: paramsOf(reflect.ValueOf(args).Elem())}
}

// Param returns the parameter with that name.
func (c *Command) Param(name string) (Param, bool) {
	at := slices.IndexFunc(c.params, func(p Param) bool { return p.Name == name })
	if at < 0 {
		return Param{}, false
	}
	return c.params[at], true
}

// Usage is the verb's name and its arguments by position, such as "fill TARGET VALUE".
func (c *Command) Usage() string {
	usage := c.Verb.Name
	for _, param := range c.params {
		if word := param.Tag.Get("arg"); word != "" {
			usage += " " + word
		}
	}
	return usage
}

// AddFlags defines the verb's flags, which write to this command.
func (c *Command) AddFlags(flags *pflag.FlagSet) {
	for _, param := range c.params {
		name, short, help := param.Tag.Get("flag"), param.Tag.Get("short"), param.Tag.Get("help")
		if name == "" {
			continue
		}
		help = strings.Replace(help, "TARGET", "`TARGET`", 1) // pflag shows a quoted word in place of the type
		switch value := param.Value.Addr().Interface().(type) {
		case *string:
			flags.StringVarP(value, name, short, *value, help)
		case *bool:
			flags.BoolVarP(value, name, short, *value, help)
		case *int:
			flags.IntVarP(value, name, short, *value, help)
		case *float64:
			flags.Float64VarP(value, name, short, *value, help)
		case *time.Duration:
			flags.DurationVarP(value, name, short, *value, help)
		case *[]string:
			flags.StringSliceVarP(value, name, short, *value, help)
		case **string:
			flags.FuncP(name, short, help, func(text string) error { *value = &text; return nil })
		case **bool:
			flags.BoolFuncP(name, short, help, func(text string) error {
				on, err := strconv.ParseBool(text)
				*value = &on
				return err
			})
		default:
			panic(fmt.Sprintf("--%s of %s has the unsupported type %T", name, c.Verb.Name, value))
		}
	}
	if action, ok := c.Args.(interface{ addAcceptFlag(*pflag.FlagSet) }); ok {
		action.addAcceptFlag(flags)
	}
	if c.Verb.Tab != sessions.NoTab {
		flags.StringVar(&c.Tab, "tab", "", "work in this tab, not the session's current one")
	}
}

// SetArguments takes the arguments by position. Its errors quote none of them, since one may be part of a password.
func (c *Command) SetArguments(words []string) error {
	for _, param := range c.params {
		word := param.Tag.Get("arg")
		isOptional := strings.HasPrefix(word, "[")
		switch {
		case word == "" || len(words) == 0 && isOptional:
		case len(words) == 0:
			return fault.Usage.Errorf("%s is missing; write `%s`", param.label(), c.Usage())
		case param.Value.Kind() == reflect.Slice:
			param.Value.Set(reflect.ValueOf(words))
			words = nil
		case isOptional && words[0] == "" && param.Value.Kind() == reflect.String:
			// An unset variable in a script must not fall through to the default.
			return fault.Usage.Errorf("%s is empty; give one, or leave it out", param.label())
		case param.Value.Kind() == reflect.Pointer:
			param.Value.Set(reflect.ValueOf(&words[0]))
			words = words[1:]
		default:
			param.Value.SetString(words[0])
			words = words[1:]
		}
	}
	if len(words) > 0 {
		return fault.Usage.Errorf("too many arguments; write `%s`, with quotes around one that has spaces", c.Usage())
	}
	return nil
}

// Parse reads a command that is quoted as in a shell. It may start with "bp".
func Parse(line string) (*Command, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return nil, fault.Usage.Errorf("its quoting is broken: %w", err)
	}
	if len(words) > 0 && words[0] == "bp" {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil, fault.Usage.Errorf("it is empty")
	}
	verb := Find(words[0])
	if verb == nil {
		return nil, fault.Usage.Errorf("%.40q is no page or tab command", words[0])
	}
	command := verb.Command()
	flags := pflag.NewFlagSet(verb.Name, pflag.ContinueOnError)
	flags.Usage = func() {}
	command.AddFlags(flags)
	flags.DurationVar(&command.Timeout, "timeout", 0, "")
	err = flags.Parse(words[1:])
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
		err = fmt.Errorf("there is no flag -%s; put -- before an argument that starts with -", unknown.GetSpecifiedName())
	}
	flags.Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Value.String() == "" {
			err = fmt.Errorf("--%s is empty; give it a value, or leave the flag out", flag.Name)
		} else if flag.Name == "timeout" && command.Timeout <= 0 {
			err = errors.New("--timeout must be above zero, such as 30s")
		}
	})
	if err != nil {
		return nil, fault.Usage.Wrap(err)
	}
	return command, command.SetArguments(flags.Args())
}
