package savedstate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"filippo.io/age"
	"github.com/segmentio/encoding/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bp/internal/atomicfile"
	"bp/internal/fault"
)

// MaxBytes is the largest file that Read takes.
const MaxBytes = 512 << 20

const ageHeader = "age-encryption.org/"

// WriteEncrypted replaces the file with the state, but only after reading the new file back from the disk.
func (s State) WriteEncrypted(ctx context.Context, path string, keys Keys) error {
	recipient, err := keys.recipient(ctx)
	if err != nil {
		return err
	}
	s.Version = formatVersion
	var sealed bytes.Buffer
	sealer, err := age.Encrypt(&sealed, recipient)
	if err == nil {
		err = cmp.Or(s.encode(sealer, ""), sealer.Close())
	}
	if err != nil {
		return err
	}
	return writePrivate(path, sealed.Bytes())
}

// WritePlain writes the state as Playwright's JSON, secrets and all.
func (s State) WritePlain(path string) error {
	s.Version, s.Cookies = 0, slices.Clone(s.Cookies)
	for i := range s.Cookies {
		// Playwright's format has no priority, and calls an unset sameSite by what the browser makes of it.
		s.Cookies[i].Priority, s.Cookies[i].SameSite = "", cmp.Or(s.Cookies[i].SameSite, "Lax")
	}
	var plain bytes.Buffer
	if err := s.encode(&plain, "  "); err != nil {
		return err
	}
	return writePrivate(path, plain.Bytes())
}

func (s State) encode(to io.Writer, indent string) error {
	s.Cookies, s.Origins = append([]Cookie{}, s.Cookies...), append([]Origin{}, s.Origins...) // never null
	for i := range s.Origins {
		s.Origins[i].LocalStorage = append([]Item{}, s.Origins[i].LocalStorage...)
	}
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(s)
}

func writePrivate(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fault.Usage.Errorf("%s is not a file; name a file to save to", path)
	}
	if len(data) > MaxBytes {
		return fmt.Errorf("the state is over the limit of %d MB; save fewer sites with --site", MaxBytes>>20)
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	var written []byte
	if err = file.Chmod(0o600); err == nil {
		_, err = file.Write(data)
	}
	if err == nil {
		written, err = os.ReadFile(file.Name())
	}
	if err == nil && !bytes.Equal(written, data) {
		err = errors.New("it read back differently")
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; check that the disk has room", path, cmp.Or(errors.Unwrap(err), err))
	}
	return file.Commit()
}

// Read reads an encrypted file, Playwright's JSON or a file of cookies. A missing file's error wraps fs.ErrNotExist.
func Read(path string, keys Keys) (State, error) {
	data, err := readLimited(path)
	var state State
	if err == nil {
		state, err = decode(data, keys)
	}
	if err != nil {
		return State{}, fmt.Errorf("cannot load %s: %w", path, err)
	}
	return state, nil
}

func readLimited(path string) ([]byte, error) {
	tooLarge := fmt.Errorf("it is over the limit of %d MB", MaxBytes>>20)
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1)) // a pipe has no size
	if len(data) > MaxBytes {
		return nil, tooLarge
	}
	return data, errors.Unwrap(err)
}

func decode(data []byte, keys Keys) (_ State, err error) {
	if bytes.HasPrefix(data, []byte(ageHeader)) {
		data, err = decrypt(data, keys)
	} else {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return State{}, err
	}
	if !utf8.Valid(data) {
		return State{}, errors.New("it is neither encrypted by bp nor UTF-8 text; save it as UTF-8, or use another copy")
	}
	return parse(data)
}

func decrypt(sealed []byte, keys Keys) ([]byte, error) {
	identities, err := keys.identities()
	if err != nil {
		return nil, err
	}
	if len(identities) == 0 {
		return nil, fmt.Errorf("it is encrypted, and there is no key here: %s does not exist, and %s is not set; set that to the key or passphrase that it was saved with", keys.File, KeyVariable)
	}
	opened, err := age.Decrypt(bytes.NewReader(sealed), identities...)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		return nil, fmt.Errorf("it is encrypted, and %s does not open it; set %s to the key or passphrase that it was saved with", keys.Name(), KeyVariable)
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(opened)
	}
	if err != nil {
		return nil, errors.New("it is damaged or cut short; save it again, or use another copy")
	}
	return data, nil
}
