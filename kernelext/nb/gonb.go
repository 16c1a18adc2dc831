package nb

import (
	"encoding/gob"
	"fmt"
	"os"
)

// gonbMessage and commValue mirror GoNB's protocol; gob matches fields by name.
type gonbMessage struct {
	Data      map[string]any
	DisplayID string
}

type commValue struct {
	Address string
	Request bool
	Value   any
}

// gonbPipes is the connection to GoNB, which allows a process only one.
type gonbPipes struct {
	to    *gob.Encoder
	back  *gob.Decoder
	syncs int
}

func openGoNB() (*gonbPipes, error) {
	to, err := os.OpenFile(os.Getenv("GONB_PIPE"), os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	back, err := os.Open(os.Getenv("GONB_PIPE_BACK"))
	if err != nil {
		return nil, err
	}
	return &gonbPipes{to: gob.NewEncoder(to), back: gob.NewDecoder(back)}, registerCommValue()
}

func registerCommValue() (err error) {
	defer func() {
		if clash := recover(); clash != nil {
			err = fmt.Errorf("a cell cannot use both nb and GoNB's gonbui: %v", clash)
		}
	}()
	gob.RegisterName("github.com/janpfeifer/gonb/gonbui/protocol.CommValue", commValue{})
	return nil
}

// send waits for GoNB to acknowledge the display, since it drops whatever it
// has not read when the program ends.
func (p *gonbPipes) send(content bundle, id string) error {
	data := make(map[string]any, len(content))
	for mime, text := range content {
		data[mime] = text
	}
	if err := p.to.Encode(gonbMessage{data, id}); err != nil {
		return err
	}
	p.syncs++
	if err := p.to.Encode(gonbMessage{Data: map[string]any{"gonb/comm_value": commValue{Address: "#gonbui/sync", Value: p.syncs}}}); err != nil {
		return err
	}
	for {
		var reply commValue
		if err := p.back.Decode(&reply); err != nil {
			return err
		}
		if reply.Address == "#gonbui/sync_ack" && reply.Value == p.syncs {
			return nil
		}
	}
}
