package config

import (
	"errors"
	"fmt"
	"time"

	"github.com/tailscale/hujson"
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
