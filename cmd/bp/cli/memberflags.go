package cli

import (
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bp/internal/fault"
	"bp/switchboard/config"
)

// addMemberFlags gives a command a flag for each config member. The config checks the values.
func addMemberFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Int("port", 0, "the CDP port (default: a free one)")
	flags.String("browser", "", "chrome, chromium, brave, brave-origin, edge or headless-shell")
	flags.String("binary", "", "the browser's executable")
	flags.String("data-dir", "", "the data folder")
	flags.String("profile-directory", "", "a profile inside the data folder")
	flags.Bool("headless", false, "always start without a window")
	flags.Bool("headed", false, "always start with a window")
	flags.StringArray("args", nil, "a browser flag, as in --args=--accept-lang=de (repeatable)")
	flags.StringArray("extensions", nil, "the folder of an unpacked extension (repeatable)")
	flags.String("viewport", "", "the size of the page, such as 1280x800")
	flags.String("user-agent", "", "the user agent")
	flags.String("proxy", "", "a proxy's URL")
	flags.StringArray("allow", nil, "a site that the browser may reach, which shuts it off from all others (repeatable)")
	flags.StringArray("headers", nil, "'ORIGIN Name: value', sent to that origin only (repeatable)")
	flags.Bool("ignore-https-errors", false, "accept bad certificates")
	flags.String("color-scheme", "", "light or dark")
	flags.String("download-dir", "", "where downloads go")
	flags.String("keep", "", "what lasts between runs: all, state or nothing")
	flags.Bool("keep-alive", false, "have 'bp serve' start it, and restart it after a crash")
	flags.Bool("device-bound-sessions", true, "=false turns Chrome's device-bound sessions off")
	flags.String("health-url", "", "the page that shows whether it is signed in")
	flags.String("health-expect", "", "text that this page has when signed in")
	flags.String("health-every", "", "how often 'bp serve' checks, such as 30m")
	flags.String("health-on-failure", "", "a command to run when the check begins to fail")
	flags.String("color", "", "the colour of its windows: a name such as red, or #rrggbb")
	flags.String("note", "", "a line of your own, such as whose account this is")
	flags.StringArray("folders", nil, "a folder in which commands use this profile (repeatable)")
	flags.Bool("private", true, "=false opens its port to every user of this machine")
	flags.StringArray("users", nil, "another OS user who may connect, by name or number (repeatable)")
	flags.String("idle-stop", "", "stop it after so long unused, such as 30m")
	flags.String("attach", "", "your everyday browser, by name or data folder; it asks you before bp may use it")
	flags.String("host", "", "a remote browser that listens at this host")
	flags.String("ssh", "", "a remote browser on this SSH destination's loopback")
	flags.StringArray("tunnel", nil, "a command that forwards {local_port}; repeat it to pass arguments with spaces")
	flags.String("url", "", "the endpoint of a grid or hosted browser")
	cmd.MarkFlagsMutuallyExclusive("headed", "headless")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "arg" || name == "extension" || name == "header" || name == "folder" {
			name += "s"
		}
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
}

// addTempFlag is for the commands that make a profile. One that exists never becomes temporary.
func addTempFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("temp", false, "delete the profile and its data when it stops, and stop it after an hour idle")
}

// membersFromFlags returns the members that were given, in the order of the docs.
func membersFromFlags(flags *pflag.FlagSet) ([]config.Member, error) {
	var members []config.Member
	for _, name := range config.MemberNames() {
		value, err := memberValue(flags, name)
		if err != nil {
			return nil, err
		}
		if value != nil {
			members = append(members, config.Member{Name: name, Value: value})
		}
	}
	return members, nil
}

func memberValue(flags *pflag.FlagSet, name string) (any, error) {
	switch {
	case name == "health":
		return healthValue(flags), nil
	case name == "headless" && flags.Changed("headed"):
		headed, err := flags.GetBool("headed")
		return !headed, err
	case !flags.Changed(name):
		return nil, nil
	}
	switch value := flags.Lookup(name).Value; value.Type() {
	case "int":
		return flags.GetInt(name)
	case "bool":
		return flags.GetBool(name)
	case "stringArray":
		return listValue(name, value.(pflag.SliceValue).GetSlice())
	default:
		if name == "data_dir" || name == "download_dir" || (name == "binary" || name == "attach") && config.IsPath(value.String()) {
			return pathValue(value.String())
		}
		return value.String(), nil
	}
}

// pathValue pins a relative path to the working directory; in the config it would start at the file.
func pathValue(path string) (string, error) {
	if path == "" || strings.HasPrefix(path, "~") {
		return path, nil
	}
	return config.Abs(path, "")
}

func listValue(name string, items []string) (_ any, err error) {
	switch {
	case name == "headers":
		return headersValue(items)
	case name == "allow":
		return strings.Split(strings.Join(items, ","), ","), nil
	case name == "tunnel" && len(items) == 1:
		if strings.ContainsAny(items[0], `"'`) {
			return nil, fault.Usage.Errorf("--tunnel splits at spaces and knows no quotes; give each argument a --tunnel of its own")
		}
		return strings.Fields(items[0]), nil
	case name == "extensions" || name == "folders":
		for i := range items {
			if items[i], err = pathValue(items[i]); err != nil {
				return nil, err
			}
		}
	}
	return items, nil
}

func headersValue(items []string) (any, error) {
	byOrigin := map[string]map[string]string{}
	for _, item := range items {
		origin, header, _ := strings.Cut(strings.TrimSpace(item), " ")
		name, value, found := strings.Cut(header, ":")
		if parsed, err := url.Parse(origin); !found || err != nil || parsed.Host == "" {
			return nil, fault.Usage.Errorf("write each of --headers as 'https://app.example Name: value'")
		}
		if byOrigin[origin] == nil {
			byOrigin[origin] = map[string]string{}
		}
		byOrigin[origin][strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return byOrigin, nil
}

func healthValue(flags *pflag.FlagSet) any {
	health := config.Parts{}
	for _, name := range []string{"url", "expect", "every", "on_failure"} {
		if flag := flags.Lookup("health_" + name); flag.Changed {
			health[name] = flag.Value.String()
		}
	}
	if len(health) == 0 {
		return nil
	}
	return health
}
