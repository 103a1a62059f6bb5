package savedstate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"filippo.io/age"

	"bp/internal/atomicfile"
	"bp/internal/fault"
)

// KeyVariable names the variable that holds an age secret key or a passphrase.
const KeyVariable = "BP_ENCRYPTION_KEY"

// Keys are what files are encrypted with: Secret if it is set, else the key in File. Reading tries both.
type Keys struct {
	Secret string
	File   string
	// Notice is told when File is made.
	Notice func(string)
}

// Name says which key encrypts, without giving it away.
func (k Keys) Name() string {
	if k.Secret != "" {
		return KeyVariable
	}
	return k.File
}

// secretKey returns nil for a passphrase. A whole key file will do as the secret.
func (k Keys) secretKey() (*age.X25519Identity, error) {
	if !strings.Contains(k.Secret, "AGE-SECRET-KEY-") {
		return nil, nil
	}
	return parseKey(k.Secret, KeyVariable)
}

func parseKey(text, source string) (*age.X25519Identity, error) {
	for word := range strings.FieldsSeq(text) {
		if key, err := age.ParseX25519Identity(word); err == nil {
			return key, nil
		}
	}
	return nil, fault.Usage.Errorf("%s holds no whole age key (AGE-SECRET-KEY-1...); copy the key again", source)
}

func (k Keys) fileKey() (*age.X25519Identity, error) {
	text, err := os.ReadFile(k.File)
	if err != nil {
		return nil, err
	}
	return parseKey(string(text), k.File)
}

func (k Keys) recipient(ctx context.Context) (age.Recipient, error) {
	key, err := k.secretKey()
	switch {
	case k.Secret == "":
		key, err = k.makeFileKey(ctx)
	case key == nil && err == nil:
		return age.NewScryptRecipient(k.Secret)
	}
	if err != nil {
		return nil, err
	}
	return key.Recipient(), nil
}

func (k Keys) makeFileKey(ctx context.Context) (*age.X25519Identity, error) {
	unlock, err := atomicfile.Lock(ctx, k.File)
	if err != nil {
		return nil, err
	}
	defer unlock()
	key, err := k.fileKey()
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	if key, err = age.GenerateX25519Identity(); err != nil {
		return nil, err
	}
	if err := atomicfile.Write(k.File, []byte(key.String()+"\n")); err != nil {
		return nil, err
	}
	k.Notice(fmt.Sprintf("Made the key %s. Back it up: saved state cannot be read without it.", k.File))
	return key, nil
}

func (k Keys) identities() (identities []age.Identity, err error) {
	if k.Secret != "" {
		var identity age.Identity
		key, err := k.secretKey()
		if identity = key; key == nil && err == nil {
			identity, err = age.NewScryptIdentity(k.Secret)
		}
		if err != nil {
			return nil, err
		}
		identities = append(identities, identity)
	}
	key, err := k.fileKey()
	if err == nil {
		return append(identities, key), nil
	} else if errors.Is(err, fs.ErrNotExist) || len(identities) > 0 {
		return identities, nil
	}
	return nil, err
}
