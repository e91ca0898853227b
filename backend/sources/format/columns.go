package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn-app/cairn/backend/i18n"
)

// field is what a table's column or a plain JSON record's key holds.
type field int

const (
	titleField field = iota
	idField
	aliasField
	descriptionField
	notesField
	statusField
	categoryField
	resolutionField
	doneField
	droppedField
	priorityField
	labelsField
	groupField
	dueField
	otherDateField
	recurrenceField
	checklistField
	objectiveField
	planField
	waitsForField
	blocksField
	parentField
	linkField
	fieldCount
)

// names lists the keywords that head a field, the likeliest first.
func (f field) names() []string {
	return strings.Fields([fieldCount]string{
		titleField: `title taskname tasktitle summary task tasks subject todo todos name cardname actionitem item action content
			标题 任务名称 任务标题 任务名 任务 待办事项 待办 事项 概要 主题 名称 任务内容 内容 titel aufgabe titre tâche título tarea`,
		idField:          `issuekey taskid id uuid uid key 编号 问题关键字`,
		aliasField:       `issueid`,
		descriptionField: `description taskdescription details detail body desc carddescription 描述 任务描述 说明 详情 beschreibung`,
		notesField:       `notes note comment comments remarks 备注 评论 notizen`,
		statusField:      `status state taskstatus progress 状态 任务状态 完成状态 完成情况 进度`,
		categoryField:    `statuscategory`,
		resolutionField:  `resolution 解决结果`,
		doneField:        `done completed complete isdone iscompleted finished checked completedat completedon completeddate datecompleted resolved 完成 已完成 是否完成 完成时间 完成日期 erledigt`,
		droppedField:     `canceled cancelled archived deleted 已取消 已归档`,
		priorityField:    `priority prio importance 优先级 重要性 priorität`,
		labelsField:      `labels label tags tag categories category components projects 标签 分类 类别`,
		groupField:       `project sectioncolumn section list listname issuetype 项目`,
		dueField:         `duedate due deadline dueon dueat dueby targetdate enddate date 截止日期 截止时间 到期日 到期日期 截止 期限 日期 fällig`,
		otherDateField:   `created createdat updated lastmodified startdate start 创建时间 开始日期`,
		recurrenceField:  `recurrence rrule`,
		checklistField:   `checklist acceptancecriteria criteria customfieldacceptancecriteria subtasklist 验收标准 检查项`,
		objectiveField:   `objective 目标`,
		planField:        `plan steps 步骤`,
		waitsForField:    `waitsfor dependson dependencies blockedby blockedbydependencies inwardissuelinkblocks 依赖 前置任务`,
		blocksField:      `blocks blocking blockingdependencies outwardissuelinkblocks`,
		parentField:      `parent parentid parenttask parentissue 父任务`,
		linkField:        `link url cardurl permalink 链接`,
	}[f])
}

// columns maps each field to the columns that hold it, the likeliest first.
// Jira repeats a heading for each of a field's values.
type columns struct {
	fields [fieldCount][]int
	header []string // As keywords.
	known  int
}

func columnsOf(header []string) *columns {
	c := &columns{header: make([]string, len(header))}
	for i, name := range header {
		c.header[i] = keyword(name)
	}
	for f := range fieldCount {
		for _, name := range f.names() {
			for i, heading := range c.header {
				if heading == name {
					c.fields[f] = append(c.fields[f], i)
					c.known++
				}
			}
		}
	}
	return c
}

func (c *columns) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(c.header, name) })
}

// row is one record's cells.
type row struct {
	*columns
	cells []string
}

func (w row) cell(i int) string {
	if i < 0 || i >= len(w.cells) {
		return ""
	}
	return strings.TrimSpace(w.cells[i])
}

// first is the cell of the field's likeliest column.
func (w row) first(f field) string {
	if len(w.fields[f]) == 0 {
		return ""
	}
	return w.cell(w.fields[f][0])
}

// all lists the field's cells that are not empty.
func (w row) all(f field) []string {
	var values []string
	for _, i := range w.fields[f] {
		if value := w.cell(i); value != "" {
			values = append(values, value)
		}
	}
	return values
}

func (w row) named(heading string) string { return w.cell(slices.Index(w.header, heading)) }

// draftOf reads a record whose fields are known by their names.
func (r *reader) draftOf(line int, w row, order DateOrder) *draft {
	d := &draft{
		Task: Task{
			Line: line, Title: w.first(titleField), Link: w.first(linkField),
			Description: strings.Join(w.all(descriptionField), "\n\n"),
			Notes:       strings.Join(w.all(notesField), "\n\n"),
			Objective:   w.first(objectiveField), Recurrence: w.first(recurrenceField),
			Checklist: checklistOf(strings.Join(w.all(checklistField), "\n")),
		},
		id: wholeNumber(w.first(idField)), alias: wholeNumber(w.first(aliasField)),
		waitsFor: w.all(waitsForField), blocks: w.all(blocksField), parents: w.all(parentField),
	}
	if len(w.fields[descriptionField]) == 0 { // Then the notes are the description, as in Asana.
		d.Description, d.Notes = d.Notes, ""
	}
	for _, i := range w.fields[titleField][1:] { // Such as Content beside Title.
		d.Description = paragraphs(d.Description, w.cell(i))
	}
	for _, step := range checklistOf(w.first(planField)) {
		d.Plan = append(d.Plan, cleanText(step.Text))
	}
	for _, labels := range w.all(labelsField) {
		d.Labels = append(d.Labels, splitList(labels)...)
	}
	d.Labels = append(d.Labels, w.all(groupField)...)
	r.setRowState(d, w)
	r.setPriority(d, w.first(priorityField))
	r.setDue(d, w.first(dueField), order)
	return d
}

// setRowState weighs the columns that speak of a state. Finished wins over
// archived, because trackers archive finished tasks by themselves.
func (r *reader) setRowState(d *draft, w row) {
	status := w.first(statusField)
	category, _ := stateOf(w.first(categoryField))
	d.State, _ = stateOf(status)
	if category == Done && d.State != Dropped || d.State == "" {
		d.State = category
	}
	if r.anyTicked(d, w, doneField) && d.State != Dropped {
		d.State = Done
	} else if r.anyTicked(d, w, droppedField) && d.State != Done {
		d.State = Dropped
	}
	if resolution, _ := stateOf(w.first(resolutionField)); resolution.Closed() && d.State != Dropped {
		d.State = resolution
	}
	if d.State == "" {
		r.setState(d, status)
	}
}

// anyTicked reads columns that hold a yes or the date on which something happened.
func (r *reader) anyTicked(d *draft, w row, f field) bool {
	return slices.ContainsFunc(w.all(f), func(cell string) bool {
		if ticked, ok := tickOf(cell); ok {
			return ticked
		} else if _, ok := parseDate(cell); ok {
			return true
		}
		state, ok := stateOf(cell)
		if !ok {
			r.unreadable(d, w.header[w.fields[f][0]], cell)
		}
		return state.Closed()
	})
}

// setState reads a status; one that is not known stays visible as a label.
func (r *reader) setState(d *draft, status string) {
	state, known := stateOf(status)
	ticked, isTick := tickOf(status)
	switch percent, isPercent := strings.CutSuffix(status, "%"); {
	case status == "":
	case known:
		d.State = state
	case isPercent:
		d.State = cmp.Or(map[string]State{"0": Open, "100": Done}[percent], Started)
	case ticked:
		d.State = Done
	case !isTick:
		r.warn(d.Line, i18n.T("The status “{0}” is not known. The task is imported as open, with the status as a label.", excerpt(status)))
		d.Labels = append(d.Labels, status)
	}
}
