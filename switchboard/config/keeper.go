package config

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tailscale/hujson"

	"bp/launcher/browsers"
)

func readPrivate(p *Profile, v *hujson.Value, _ string) error {
	private, err := readBool(v)
	p.OpenPort = !private
	return err
}

// readUsers leaves names as they are, since one config may serve machines with different users.
func readUsers(p *Profile, v *hujson.Value, _ string) error {
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return errors.New(`must be a list of user names or numbers, like ["root"]`)
	}
	p.Users = make([]string, len(array.Elements))
	for i := range array.Elements {
		var err error
		if number, isNumber := literal(&array.Elements[i], "0"); isNumber && number.Float() >= 0 && number.Float() == float64(number.Uint()) {
			p.Users[i] = fmt.Sprint(number.Uint())
		} else if p.Users[i], err = readString(&array.Elements[i]); err != nil {
			return fmt.Errorf("item %d must be a user's name in double quotes, or a number", i+1)
		}
	}
	return nil
}

func readIdleStop(p *Profile, v *hujson.Value, _ string) error {
	text, err := readString(v)
	if err == nil {
		p.IdleStop, err = time.ParseDuration(text)
	}
	if err != nil || p.IdleStop < time.Second {
		return errors.New(`must be a second or more, written like "30m"`)
	}
	return nil
}

func readAttach(p *Profile, v *hujson.Value, base string) (err error) {
	if p.Attach, err = readString(v); err != nil {
		return err
	}
	if IsPath(p.Attach) {
		p.Attach, err = Abs(p.Attach, base)
		return err
	}
	kinds := slices.DeleteFunc(browsers.Kinds(), func(kind browsers.Kind) bool { return kind == browsers.HeadlessShell })
	if !slices.Contains(kinds, browsers.Kind(p.Attach)) {
		return fmt.Errorf("must be one of %q, or the path of a browser's data folder", kinds)
	}
	return nil
}
