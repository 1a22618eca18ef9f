import { dirname } from 'node:path';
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
  convert_data: true,
  jinja2_native: false,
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
      // Unlike the module, the lookup looks beside the template first.
      searchPath: [dirname(file), ...templateSearchPath(searchPath(context), file)],
      convert: options.convert_data,
      native: options.jinja2_native,
      trimBlocks: options.trim_blocks,
      variableStart: options.variable_start_string,
      variableEnd: options.variable_end_string,
      commentStart: options.comment_start_string,
      commentEnd: options.comment_end_string,
    });
  }),
);
