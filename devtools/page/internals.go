package page

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// mentionsInternals runs on a document in the page's own world, the only one that can see its classes.
// Building the accessibility tree is slow, so the browser is asked only about elements whose class speaks of internals.
const mentionsInternals = `function (tags) {
	const sourceOf = (type) => typeof type === "function" && type !== HTMLElement
		? Function.prototype.toString.call(type) + sourceOf(Object.getPrototypeOf(type)) : "";
	const mentions = (source) => /internals/i.test(source) && /role|aria/i.test(source);
	return Object.fromEntries(tags.map((tag) => [tag, mentions(sourceOf(this.defaultView.customElements.get(tag)))]));
}`

// internals is what the accessibility tree says of a custom element.
type internals struct {
	Role       string            `json:"role"`
	Name       string            `json:"name"`
	Attributes map[string]string `json:"attributes"`
}

// readInternals tells the script the roles, names and states that custom
// elements have set through ElementInternals, and reports whether any was news.
func (f *frame) readInternals(newTags []string) (changed bool, err error) {
	verdicts, err := f.judgeTags(newTags)
	if err != nil {
		return false, err
	}
	list, err := f.object("elementsToAskAbout", verdicts)
	if err != nil {
		return false, err
	}
	var elements runtime.GetPropertiesReply
	if err := f.link.Call(f.ctx, "Runtime.getProperties", runtime.NewGetPropertiesArgs(runtime.RemoteObjectID(list)).SetOwnProperties(true), &elements); err != nil {
		return false, err
	}
	var calls []*devtools.Pending
	for _, element := range elements.Result {
		if element.Name != strconv.Itoa(len(calls)) {
			continue
		}
		if len(calls) == 0 {
			// Without this, the browser builds the tree anew for each question.
			f.link.Send(f.ctx, "Accessibility.enable", nil)
			defer f.link.Send(f.ctx, "Accessibility.disable", nil)
		}
		args := accessibility.NewGetPartialAXTreeArgs().SetObjectID(*element.Value.ObjectID).SetFetchRelatives(false)
		calls = append(calls, f.link.Send(f.ctx, "Accessibility.getPartialAXTree", args))
	}
	answers := make([]*internals, len(calls))
	for i, call := range calls {
		var tree accessibility.GetPartialAXTreeReply
		err := call.Wait(&tree)
		if _, removed := errors.AsType[*devtools.CallError](err); err != nil && !removed {
			return false, err
		}
		if len(tree.Nodes) > 0 && !tree.Nodes[0].Ignored {
			answers[i] = internalsOf(tree.Nodes[0])
		}
	}
	if len(answers) > 0 {
		err = f.call(&changed, "adoptInternals", answers)
	}
	return changed, err
}

// refreshInternals reads a target's states again, if they come from its internals.
func (f found) refreshInternals() error {
	if !f.Outdated {
		return nil
	}
	_, err := f.frame.readInternals(nil)
	return orGone(err)
}

func (f *frame) judgeTags(tags []string) (map[string]bool, error) {
	verdicts := map[string]bool{}
	if len(tags) == 0 {
		return verdicts, nil
	}
	f.document = nil
	document, err := f.pageDocument()
	if err != nil {
		return nil, err
	}
	defer f.link.Send(f.ctx, "Runtime.releaseObject", runtime.NewReleaseObjectArgs(runtime.RemoteObjectID(document)))
	encoded, _ := json.Marshal(tags)
	args := runtime.NewCallFunctionOnArgs(mentionsInternals).SetObjectID(runtime.RemoteObjectID(document)).
		SetArguments([]runtime.CallArgument{{Value: encoded}}).SetReturnByValue(true)
	var reply runtime.CallFunctionOnReply
	if err := f.link.Call(f.ctx, "Runtime.callFunctionOn", args, &reply); err != nil {
		return nil, err
	}
	for _, tag := range tags {
		verdicts[tag] = false
	}
	_ = json.Unmarshal(reply.Result.Value, &verdicts) // if the page has broken the script, its elements are read as plain ones
	return verdicts, nil
}

func internalsOf(node accessibility.AXNode) *internals {
	found := &internals{Role: valueText(node.Role), Attributes: map[string]string{}}
	if node.Name != nil {
		for _, source := range node.Name.Sources {
			// The script reads a name from the content itself, and keeps it up to date.
			if source.Value != nil && source.Type != "contents" && (source.Superseded == nil || !*source.Superseded) {
				found.Name = valueText(node.Name)
			}
		}
	}
	if value := valueText(node.Value); value != "" {
		found.Attributes["aria-valuenow"] = value
	}
	for _, property := range node.Properties {
		switch property.Name {
		case "checked", "pressed", "selected", "expanded", "disabled", "required", "readonly", "invalid", "level":
			found.Attributes["aria-"+string(property.Name)] = valueText(&property.Value)
		default:
		}
	}
	return found
}

func valueText(value *accessibility.AXValue) string {
	var plain any
	if value == nil || json.Unmarshal(value.Value, &plain) != nil || plain == nil {
		return ""
	}
	return fmt.Sprint(plain)
}
