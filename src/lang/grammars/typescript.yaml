files: ["*.ts", "*.[cm]ts"]
extends: javascript
query: |
  [(interface_declaration name: (_) @name body: (_) @members) (abstract_class_declaration name: (_) @name body: (_) @members)
   (type_alias_declaration name: (_) @name) (enum_declaration name: (_) @name)] @type
  (program [(interface_declaration) (type_alias_declaration) (enum_declaration)] @private)
  (variable_declarator name: (identifier) @name value: [(as_expression (array) @table) (satisfies_expression (array) @table)])
