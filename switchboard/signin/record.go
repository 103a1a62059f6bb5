package signin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/switchboard"
	"bp/switchboard/config"
)

// maxLogBytes is where a profile's own log is set aside: about a year of checks every half hour.
const maxLogBytes = 4 << 20

// memory is what one check leaves for the next, which may be another process.
type memory struct {
	Last Result `json:"last"`
	// Alerted holds, for each failing URL, the failure that each command has told of.
	// Commands often hold a token, so they go by their hash.
	Alerted map[string]map[string]Status `json:"alerted,omitempty"`
}

func memoryPath(board *switchboard.Board, p *config.Profile) string {
	return filepath.Join(board.StateDir(p), "health.json")
}

// LogPath is a profile's own health log.
func LogPath(board *switchboard.Board, p *config.Profile) string {
	return filepath.Join(board.StateDir(p), "health.jsonl")
}

// recall takes a damaged file for none, which costs at most one alert too many.
func recall(path string) (known memory) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &known) != nil {
		return memory{}
	}
	return known
}

// LastResult returns a profile's newest health result, if it has one.
func LastResult(board *switchboard.Board, p *config.Profile) (Result, bool) {
	last := recall(memoryPath(board, p)).Last
	last.Profile = p.Name // it may have been renamed since
	return last, last.Status != ""
}

// record goes on after a fault, so that a full disk does not silence the alert.
func (c Check) record(ctx context.Context, board *switchboard.Board, p *config.Profile, result Result) error {
	path := memoryPath(board, p)
	locking, cancel := context.WithTimeout(ctx, alertTimeout+time.Second)
	defer cancel()
	unlock, lockErr := atomicfile.Lock(locking, path)
	if lockErr == nil {
		defer unlock()
	}
	line, _ := json.Marshal(result) // plain data always encodes
	line = append(line, '\n')
	log := cmp.Or(c.Log, LogPath(board, p))
	if info, err := os.Stat(log); err == nil && c.Log == "" && info.Size() > maxLogBytes {
		_ = os.Rename(log, log+".1")
	}
	logErr := appendLine(log, line)

	known := recall(path)
	known.Last = result
	if known.Alerted == nil {
		known.Alerted = map[string]map[string]Status{}
	}
	var alertErr error
	sum := sha256.Sum256([]byte(c.OnFailure))
	if command := hex.EncodeToString(sum[:8]); result.OK {
		delete(known.Alerted, result.URL)
	} else if c.OnFailure != "" && known.Alerted[result.URL][command] != result.Status {
		if alertErr = alert(ctx, c.OnFailure, result, line); alertErr == nil {
			if known.Alerted[result.URL] == nil {
				known.Alerted[result.URL] = map[string]Status{}
			}
			known.Alerted[result.URL][command] = result.Status
		}
	}
	data, _ := json.Marshal(known)
	return errors.Join(logErr, alertErr, cmp.Or(lockErr, atomicfile.WriteQuick(path, data)))
}

func appendLine(path string, line []byte) error {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // opening the file reports a failure
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		var written int
		if written, err = log.Write(line); err != nil && written > 0 { // half a line would spoil the next one too
			if end, err := log.Seek(0, io.SeekCurrent); err == nil {
				_ = os.Truncate(path, end-int64(written))
			}
		}
		err = cmp.Or(err, log.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the health log: %w; check that its folder is writable and the disk has room", err)
	}
	return nil
}
