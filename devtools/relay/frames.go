package relay

import (
	"encoding/binary"
	"strings"
)

const (
	opContinuation = 0
	opClose        = 8
	finalBit       = 0x80
	maskBit        = 0x80
	maxReasonBytes = 123
)

// frames follows the outline of a WebSocket stream as it goes by, and never
// its content. That is enough to know where a frame of our own may be put in.
type frames struct {
	header  []byte
	payload uint64 // bytes left of the current frame
	message uint64 // length so far of the latest message
	closed  bool   // a close frame has gone by
}

func (f *frames) pass(chunk []byte) {
	for len(chunk) > 0 {
		if f.payload > 0 {
			skipped := min(f.payload, uint64(len(chunk)))
			f.payload, chunk = f.payload-skipped, chunk[skipped:]
			continue
		}
		f.header, chunk = append(f.header, chunk[0]), chunk[1:]
		if length, whole := payloadLength(f.header); whole {
			switch op := f.header[0] & 0x0f; {
			case op == opContinuation:
				f.message += length
			case op < opClose:
				f.message = length
			case op == opClose:
				f.closed = true
			}
			f.header, f.payload = f.header[:0], length
		}
	}
}

func (f *frames) isBetween() bool {
	return f.payload == 0 && len(f.header) == 0
}

// payloadLength reads a frame's header, once all of it is there.
func payloadLength(header []byte) (length uint64, whole bool) {
	if len(header) < 2 {
		return 0, false
	}
	rest := header[2:]
	if header[1]&maskBit != 0 {
		if len(rest) < 4 {
			return 0, false
		}
		rest = rest[:len(rest)-4]
	}
	switch short := header[1] &^ maskBit; {
	case short < 126:
		return uint64(short), true
	case short == 126 && len(rest) == 2:
		return uint64(binary.BigEndian.Uint16(rest)), true
	case short == 127 && len(rest) == 8:
		return binary.BigEndian.Uint64(rest), true
	}
	return 0, false
}

func closeFrame(code uint16, reason string) []byte {
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	return append(binary.BigEndian.AppendUint16([]byte{finalBit | opClose, byte(2 + len(reason))}, code), reason...)
}
