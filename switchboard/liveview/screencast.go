package liveview

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

const (
	jpegQuality = 80
	// The browser refuses to start a screencast while it swaps documents, and on
	// a busy machine it may drop the last frame of a change. So after this long
	// with no new picture, the screencast starts anew, which yields a current one.
	restartDelay   = 300 * time.Millisecond
	firstFrameWait = time.Second

	thumbnailSide     = 560
	thumbnailInterval = 250 * time.Millisecond
)

// screencast is the stream of pictures of the shown tab. The view's lock guards it.
type screencast struct {
	tab       *tab // nil while no page is open
	thumbnail bool // every open page shows it small
	// frame is the page's width and height in CSS pixels (two big-endian uint32) and then a JPEG.
	frame     []byte
	restart   *time.Timer
	restarted bool // it has started, and shown nothing new yet
}

type screencastArgs struct {
	page.StartScreencastArgs
	SendLastFrame bool `json:"sendLastFrame"`
}

// applyScreencast streams the shown tab while a page is open, and no other.
func (b *browserView) applyScreencast() {
	wanted, thumbnail := b.shown, true
	for v := range b.viewers {
		thumbnail = thumbnail && v.thumbnail
	}
	if len(b.viewers) == 0 || b.released {
		wanted = nil
	}
	if wanted != b.cast.tab || wanted != nil && thumbnail != b.cast.thumbnail {
		b.stopScreencast()
		b.cast = screencast{tab: wanted, thumbnail: thumbnail}
		if wanted != nil && b.popups[wanted.id] {
			wanted.send("Page.bringToFront", nil)
		}
		b.startScreencast()
	}
	if wanted != nil && wanted.hidden {
		wanted.wake()
	}
}

// wake makes a tab draw and hold the focus although it is behind others. It needs the view's lock.
// The call crashes the renderer if it races a navigation, so it waits for a quiet moment.
func (t *tab) wake() *devtools.Pending {
	if t.awake || !t.ready || t.navigating || t.view.popups[t.id] {
		return nil
	}
	t.awake = true
	return t.send("Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(true))
}

func (t *tab) noteVisibility(event devtools.Event) {
	var changed page.ScreencastVisibilityChangedReply
	if event.Decode(&changed) == nil {
		t.view.update(func() { t.hidden = !changed.Visible })
	}
}

func (b *browserView) stopScreencast() {
	if b.cast.tab != nil {
		b.cast.restart.Stop()
		b.cast.tab.send("Page.stopScreencast", nil)
	}
}

// startScreencast is repeated until a frame comes.
func (b *browserView) startScreencast() {
	t := b.cast.tab
	if t == nil {
		return
	}
	args := page.NewStartScreencastArgs().SetFormat("jpeg").SetQuality(jpegQuality)
	if b.cast.thumbnail {
		args.SetMaxWidth(thumbnailSide).SetMaxHeight(thumbnailSide)
	}
	t.send("Page.startScreencast", screencastArgs{*args, true})
	b.cast.restarted = true
	b.cast.restart = time.AfterFunc(firstFrameWait, func() {
		b.update(func() {
			switch {
			case b.cast.tab != t || b.ctx.Err() != nil:
			case t.isBlocked():
				b.cast.restart.Reset(restartDelay)
			default:
				b.stopScreencast()
				b.startScreencast()
			}
		})
	})
}

// retryScreencast cuts short the wait for a first frame, once the tab has a document to draw.
func (t *tab) retryScreencast() {
	if cast := &t.view.cast; cast.tab == t && cast.frame == nil {
		cast.restart.Reset(0)
	}
}

func (t *tab) takeFrame(event devtools.Event) {
	var shot page.ScreencastFrameReply
	if event.Decode(&shot) != nil {
		return
	}
	frame := make([]byte, 0, 8+len(shot.Data))
	frame = binary.BigEndian.AppendUint32(frame, uint32(shot.Metadata.DeviceWidth))
	frame = binary.BigEndian.AppendUint32(frame, uint32(shot.Metadata.DeviceHeight))
	frame = append(frame, shot.Data...)
	var pause time.Duration
	t.view.update(func() {
		cast := &t.view.cast
		if cast.thumbnail {
			pause = thumbnailInterval
		}
		switch {
		case cast.tab != t:
		case !bytes.Equal(frame, cast.frame):
			cast.frame, cast.restarted = frame, false
			cast.restart.Reset(restartDelay + pause)
		case cast.restarted:
			cast.restart.Stop()
		}
	})
	// The browser takes no more pictures until it has this.
	time.AfterFunc(pause, func() { t.send("Page.screencastFrameAck", page.NewScreencastFrameAckArgs(shot.SessionID)) })
}
