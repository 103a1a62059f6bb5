package relay

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func encodeFrame(op byte, masked bool, length int) []byte {
	frame := []byte{op, byte(length)}
	if length > 0xffff {
		frame = binary.BigEndian.AppendUint64([]byte{op, 127}, uint64(length))
	} else if length > 125 {
		frame = binary.BigEndian.AppendUint16([]byte{op, 126}, uint16(length))
	}
	if masked {
		frame[1] |= maskBit
		length += 4
	}
	return append(frame, bytes.Repeat([]byte{finalBit | opClose}, length)...)
}

func TestFramesFindsEveryBoundaryHoweverTheStreamIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stream []byte
		var message uint64
		boundaries := map[int]bool{}
		for range rapid.IntRange(1, 6).Draw(t, "frames") {
			op := rapid.SampledFrom([]byte{opContinuation, 1, 2, 9}).Draw(t, "op")
			length := rapid.SampledFrom([]int{0, 1, 125, 126, 127, 0xffff, 0x10000}).Draw(t, "length")
			stream = append(stream, encodeFrame(op, rapid.Bool().Draw(t, "masked"), length)...)
			boundaries[len(stream)] = true
			if op == opContinuation {
				message += uint64(length)
			} else if op < opClose {
				message = uint64(length)
			}
		}
		var outline frames
		for at := 0; at < len(stream); {
			end := min(len(stream), at+rapid.SampledFrom([]int{1, 2, 5, 131, 40000}).Draw(t, "chunk"))
			outline.pass(stream[at:end])
			if at = end; outline.isBetween() != boundaries[at] {
				t.Fatalf("wrong at byte %d", at)
			}
		}
		if outline.closed || outline.message != message {
			t.Fatalf("%+v, want a message of %d", outline, message)
		}
	})
}

func FuzzFrames(f *testing.F) {
	f.Add(append(encodeFrame(1, true, 200), closeFrame(1000, "bye")...))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var whole, bytewise frames
		whole.pass(stream)
		for i := range stream {
			bytewise.pass(stream[i : i+1])
		}
		if len(whole.header) >= 14 || whole.payload != bytewise.payload || whole.closed != bytewise.closed || !bytes.Equal(whole.header, bytewise.header) {
			t.Fatalf("%+v at once, %+v byte by byte", whole, bytewise)
		}
	})
}

func TestCloseFrameFitsAnyReason(t *testing.T) {
	frame := closeFrame(1001, strings.Repeat("é", 100))
	if len(frame) > 127 || int(frame[1]) != len(frame)-2 || !utf8.Valid(frame[4:]) {
		t.Errorf("%q", frame)
	}
}

func FuzzParseDestination(f *testing.F) {
	for _, seed := range []string{"/p/work/json/version/", "/p//json", "/json/../x", "/p/a/../b/cdp", "/cdp"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, requested string) {
		d, ok := ParseDestination(requested)
		if ok && (strings.Contains(d.Path+"/", "/../") || strings.Contains(d.Pin, "/") || d.Pin == "" && strings.HasPrefix(requested, "/p//")) {
			t.Fatalf("%q is taken for %+v", requested, d)
		}
	})
}
