package liveview

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

const (
	jpegQuality = 80
	// The browser refuses to start a screencast while it swaps documents, and on
	// a busy machine it may drop the last frame of a change. So after this long
	// with no new picture, the screencast starts anew, which yields a current one.
	retakeDelay    = 300 * time.Millisecond
	firstFrameWait = time.Second
)

// startFilming, stopFilming and the methods that they call need the stage's lock.
func (t *tab) startFilming() {
	if t.isPopup {
		t.send("Page.bringToFront", nil)
	}
	t.film()
}

func (t *tab) stopFilming() {
	t.retake.Stop()
	t.send("Page.stopScreencast", nil)
}

// film is repeated until a frame comes.
func (t *tab) film() {
	t.send("Page.startScreencast", params{"format": "jpeg", "quality": jpegQuality, "sendLastFrame": true})
	t.retaking = true
	t.retakeAfter(firstFrameWait)
}

func (t *tab) retakeAfter(delay time.Duration) {
	if t.retake != nil {
		t.retake.Reset(delay)
		return
	}
	t.retake = time.AfterFunc(delay, func() {
		t.stage.change(func() {
			switch {
			case t.stage.filmed != t || t.stage.ctx.Err() != nil:
			case len(t.prompts) > 0 || t.Trouble != "": // it draws nothing for now
				t.retakeAfter(retakeDelay)
			default:
				t.stopFilming()
				t.film()
			}
		})
	})
}

// takeFrame keeps the newest picture, as the page's width and height in CSS
// pixels (two big-endian uint32) and then a JPEG.
func (t *tab) takeFrame(event devtools.Event) {
	var shot page.ScreencastFrameReply
	if event.Decode(&shot) != nil {
		return
	}
	t.send("Page.screencastFrameAck", page.NewScreencastFrameAckArgs(shot.SessionID))
	frame := make([]byte, 0, 8+len(shot.Data))
	frame = binary.BigEndian.AppendUint32(frame, uint32(shot.Metadata.DeviceWidth))
	frame = binary.BigEndian.AppendUint32(frame, uint32(shot.Metadata.DeviceHeight))
	frame = append(frame, shot.Data...)
	t.stage.change(func() {
		switch {
		case t.stage.filmed != t:
		case !bytes.Equal(frame, t.stage.frame):
			t.stage.frame, t.retaking = frame, false
			t.retakeAfter(retakeDelay)
		case t.retaking:
			t.retake.Stop()
		}
	})
}
