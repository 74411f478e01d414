"""Model-written catalogues, one of each sort."""

I18NEXT = """{
  "menu": {
    "open": "Open the door",
    "size": 12,
    "greeting": "Hello, {{name}}! See $t(menu.open)."
  },
  "steps": ["First step", "Say \\"yes\\"\\nthen wait"],
  "files_one": "{{count}} file",
  "files_other": "{{count}} files"
}
"""
ARB = """{
  "@@locale": "en",
  "title": "Good morning, {name}",
  "@title": {"description": "Shown at the top", "placeholders": {"name": {"type": "String"}}}
}
"""
EXTENSION = """{
  // For the toolbar.
  "save": {
    "message": "Save $FILE$ now",
    "description": "A button",
    "placeholders": {"file": {"content": "$1", "example": "A name"}}
  }
}
"""
RAILS = """# The shop's texts — café
en:
  shop:
    title: Our café  # At the top.
    quoted: 'It''s open'
    double: "Two\\nlines"
    enabled: true
    about: |
      We sell bread.
      Come soon.
    folded: >-
      The shop is near
      the river.
    items:
      one: "%{count} item"
      other: "%{count} items"
    days: [Monday, Tuesday]
"""
ANDROID = """<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- The app's name. -->
    <string name="app" translatable="false">Bread Box</string>
    <string name="open">Don\\'t open the <b>red</b> door &amp; wait</string>
    <string name="hello">Hello, <xliff:g id="name" example="Ann">%1$s</xliff:g>!</string>
    <string name="alias">@string/open</string>
    <string-array name="days">
        <item>Monday</item>
        <item>Tuesday</item>
    </string-array>
    <plurals name="files">
        <item quantity="one">%d file</item>
        <item quantity="other">%d files</item>
    </plurals>
</resources>
"""
PROPERTIES = """# The caf\\u00e9's texts
title = Our caf\\u00e9
long\\ key:The shop is near \\
    the river.
count=It''s {0} of {1}
"""
STRINGS = """/* The first screen */
"title" = "Say \\"yes\\" to %@";
// A list
"count" = "%d files\\nare here";
"""
QT = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1">
<context>
    <name>Window</name>
    <message>
        <location filename="window.cpp" line="3"/>
        <source>Open %1 &amp; wait</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Refermer</translation>
    </message>
    <message numerus="yes">
        <source>%n files</source>
        <translation type="unfinished">
            <numerusform></numerusform>
        </translation>
    </message>
</context>
</TS>
"""
CATALOGUES = {
    "i18next.json": I18NEXT,
    "app.arb": ARB,
    "messages.json": EXTENSION,
    "rails.yml": RAILS,
    "strings.xml": ANDROID,
    "app.properties": PROPERTIES,
    "app.strings": STRINGS,
    "app.ts": QT,
}
