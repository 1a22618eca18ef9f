import { asDict, Parameter } from '../template/filters/signature.ts';
import { templateFileScope, templateSearchPath } from '../template/template-file.ts';
import { Dict } from '../values/model.ts';
import { findFile, searchPath } from './controller/search.ts';
import { defineLookup, termText } from './define.ts';
import { overlay } from './overlay.ts';

const OPTIONS = {
  template_vars: new Parameter(asDict, new Dict()),
  trim_blocks: true,
  variable_start_string: '{{',
  variable_end_string: '}}',
  comment_start_string: '{#',
  comment_end_string: '#}',
  // Ansible still takes these two, and they no longer do anything.
  convert_data: null,
  jinja2_native: null,
};

export default defineLookup(OPTIONS, (terms, { options, context }) =>
  terms.map(termText).map((name) => {
    const file = findFile(context, 'templates', name);
    const scope = overlay(
      templateFileScope(context.scope, { name, path: file }, context.settings),
      options.template_vars,
    );
    const source = context.files.readText(file);
    if (source.trim() === '') return source;
    return context.templar.renderValue(source, scope, {
      file,
      searchPath: templateSearchPath(searchPath(context), file),
      trimBlocks: options.trim_blocks,
      variableStart: options.variable_start_string,
      variableEnd: options.variable_end_string,
      commentStart: options.comment_start_string,
      commentEnd: options.comment_end_string,
    });
  }),
);
